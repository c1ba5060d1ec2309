#include "base/memory.h"
#include "naming/debug_info.h"
#include "naming/objects.h"
#include "profile/details.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* An object's symbols, sorted by address. dwfl_module_addrinfo would read them all for each
 * address, and a large library has hundreds of thousands. */
struct sct_symbol {
  const char *name; /* the module's */
  GElf_Addr start, end;
  GElf_Addr furthest_end; /* of this symbol and all before it */
  int binding, index;
};

/* Free `at`. */
typedef SCT_ARRAY(struct sct_symbol) sct_symbol_table;

static int rank_of_binding(int binding) {
  return binding == STB_GLOBAL ? 2 : binding == STB_WEAK ? 1 : 0;
}

/* Of several names for one address the best comes last, where a search backwards meets it first. */
static int order_symbols(const void *left, const void *right) {
  const struct sct_symbol *a = left, *b = right;
  int order = SCT_ORDER(a->start, b->start);
  if (!order) order = SCT_ORDER(rank_of_binding(a->binding), rank_of_binding(b->binding));
  if (!order) order = SCT_ORDER(b->end, a->end);
  return order ? order : SCT_ORDER(b->index, a->index);
}

static sct_symbol_table read_symbols(Dwfl_Module *module) {
  sct_symbol_table table = {0};
  for (int i = 1, count = dwfl_module_getsymtab(module); i < count; i++) {
    GElf_Sym symbol;
    GElf_Addr start;
    const char *name = dwfl_module_getsym_info(module, i, &symbol, &start, NULL, NULL, NULL);
    /* Those with $ mark where code and data begin on Arm. */
    if (!name || !*name || *name == '$' || symbol.st_shndx == SHN_UNDEF) continue;
    int type = GELF_ST_TYPE(symbol.st_info);
    if (type == STT_SECTION || type == STT_FILE || type == STT_TLS) continue;
    *SCT_PUSH(table) = (struct sct_symbol){name, start, start + symbol.st_size,
                                           .binding = GELF_ST_BIND(symbol.st_info), .index = i};
  }
  SCT_SORT(table, order_symbols);
  GElf_Addr furthest_end = 0;
  SCT_EACH (symbol, table) {
    if (symbol->end > furthest_end) furthest_end = symbol->end;
    symbol->furthest_end = furthest_end;
  }
  return table;
}

/* The innermost symbol that holds `address`, or else one without a size that starts there. NULL if
 * there is none: in a stripped object, the nearest earlier symbol is another function's. */
static const struct sct_symbol *symbol_at(const sct_symbol_table *table, GElf_Addr address) {
  size_t after = 0; /* becomes the first symbol that starts after the address */
  for (size_t high = table->count; after < high;) {
    size_t middle = after + (high - after) / 2;
    if (table->at[middle].start <= address)
      after = middle + 1;
    else
      high = middle;
  }
  for (size_t i = after; i > 0 && table->at[i - 1].furthest_end > address; i--)
    if (table->at[i - 1].end > address) return &table->at[i - 1];
  return after > 0 && table->at[after - 1].start == address ? &table->at[after - 1] : NULL;
}

/* The object that is open. It lies at 0, so that addresses are those of its symbol table. */
static struct object {
  char *path;
  Dwfl *session;
  Dwfl_Module *module; /* NULL if it cannot be read */
  sct_symbol_table symbols;
  struct sct_debug_info debug_info;
} object;

static void open_object(const char *path) {
  /* This finds debug files by build id and by debug link. With the variable, it would also ask
   * servers, which a job must not do behind its user's back. */
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo};
  unsetenv("DEBUGINFOD_URLS");
  dwfl_end(object.session);
  free(object.path);
  free(object.symbols.at);
  free(object.debug_info.functions.at);
  object = (struct object){.path = sct_copy(path), .session = dwfl_begin(&callbacks)};
  int file = object.session ? open(path, O_RDONLY | O_NONBLOCK) : -1;
  if (file < 0) return;
  object.module = dwfl_report_elf(object.session, basename(path), path, file, 0, true);
  if (!object.module) close(file);
  dwfl_report_end(object.session, NULL, NULL);
  if (object.module) object.symbols = read_symbols(object.module);
}

static bool has_build_id(const char *wanted) {
  const unsigned char *bits;
  int size = dwfl_module_build_id(object.module, &bits, &(GElf_Addr){0});
  char id[sizeof((struct sct_name_question *)NULL)->build_id] = "";
  for (size_t i = 0; (int)i < size && 2 * i + 2 < sizeof id; i++)
    snprintf(id + 2 * i, 3, "%02x", bits[i]);
  /* Of a very long one, a profile has only the start. */
  return strncmp(id, wanted, strlen(wanted)) == 0;
}

void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer) {
  if (!object.path || strcmp(object.path, question->subject) != 0) open_object(question->subject);
  if (!object.module || !has_build_id(question->build_id)) {
    answer->outcome = object.module ? SCT_OBJECT_CHANGED : SCT_OBJECT_GONE;
    return;
  }
  const struct sct_symbol *symbol = symbol_at(&object.symbols, question->offset);
  bool at_start = symbol && symbol->start == question->offset;
  bool sampled = question->kind == SCT_FUNCTION;
  uint64_t address = sampled && question->hot_offset ? question->hot_offset : question->offset;
  enum sct_code_role role = sampled ? SCT_HOT_SPOT : at_start ? SCT_ENTRY : SCT_CALL;
  Dwarf_Addr bias;
  object.debug_info.dwarf = dwfl_module_getdwarf(object.module, &bias);
  struct sct_source_place place = {.symbol = symbol ? symbol->name : NULL};
  if (object.debug_info.dwarf) sct_find_in_source(&place, &object.debug_info, address - bias, role);
  if (place.symbol) sct_name_of_symbol(answer->name, sizeof answer->name, place.symbol);
  if (place.file) snprintf(answer->file, sizeof answer->file, "%s", place.file);
  answer->line = place.line;
}
