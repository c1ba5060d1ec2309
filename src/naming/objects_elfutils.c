#include "base/memory.h"
#include "naming/call_targets.h"
#include "naming/debug_info.h"
#include "naming/objects.h"
#include "naming/symbol_table.h"
#include "profile/details.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

/* The object that is open. It lies at 0, so that addresses are those of its symbol table. */
static struct object {
  char *path;
  Dwfl *session;
  Dwfl_Module *module; /* NULL if it cannot be read */
  sct_symbol_table symbols;
  struct sct_debug_info debug_info;
  const struct sct_symbol *last_symbol;
  bool last_has_namesake;
} object;

/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
static const GElf_Ehdr *own_vdso(void) { return (const GElf_Ehdr *)getauxval(AT_SYSINFO_EHDR); }

static size_t vdso_size(void) {
  return own_vdso() ? own_vdso()->e_shoff + (size_t)own_vdso()->e_shnum * own_vdso()->e_shentsize
                    : 0;
}

/* The kernel's library has no file. This process has the same one, if its build id agrees. */
static int open_file(const char *path) {
  if (*path == '/') return open(path, O_RDONLY | O_NONBLOCK);
  int copy = memfd_create("vdso", 0);
  if (copy < 0 || write(copy, own_vdso(), vdso_size()) > 0) return copy;
  close(copy);
  return -1;
}

/* Its exported functions may only jump to others, which have no symbols. */
static const struct sct_symbol *vdso_symbol_for(GElf_Addr function) {
  enum { JUMP = 0xe9, JUMP_BYTES = 5, LONGEST_STUB = 16 };
  const unsigned char *image = (const void *)own_vdso();
  const struct sct_symbol *found = NULL;
  SCT_EACH (symbol, object.symbols) {
    if (symbol->end - symbol->start - JUMP_BYTES > LONGEST_STUB || symbol->end > vdso_size())
      continue;
    int32_t distance;
    memcpy(&distance, image + symbol->end - sizeof distance, sizeof distance);
    if (image[symbol->end - JUMP_BYTES] == JUMP && symbol->end + (GElf_Addr)distance == function)
      found = symbol;
  }
  return found;
}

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
  int file = object.session ? open_file(path) : -1;
  if (file < 0) return;
  object.module = dwfl_report_elf(object.session, basename(path), path, file, 0, true);
  if (!object.module) close(file);
  dwfl_report_end(object.session, NULL, NULL);
  if (object.module) object.symbols = sct_read_symbols(object.module);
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

/* The search reads every symbol, and the questions about one function follow each other. */
static bool has_namesake(const struct sct_symbol *symbol) {
  if (symbol != object.last_symbol)
    object.last_has_namesake = sct_has_namesake(&object.symbols, symbol);
  object.last_symbol = symbol;
  return object.last_has_namesake;
}

static void take_place(struct sct_name_answer *answer, const struct sct_source_place *place) {
  static const char *const vdso_prefixes[] = {"__vdso_", "__kernel_"};
  const char *symbol = place->symbol;
  for (size_t i = 0; symbol && *object.path != '/' && i < SCT_LENGTH(vdso_prefixes); i++)
    if (strncmp(symbol, vdso_prefixes[i], strlen(vdso_prefixes[i])) == 0)
      symbol += strlen(vdso_prefixes[i]);
  if (symbol) sct_name_of_symbol(answer->name, sizeof answer->name, symbol);
  if (place->file) snprintf(answer->file, sizeof answer->file, "%s", place->file);
  answer->line = place->line;
}

static void take_unit(struct sct_name_answer *answer, const struct sct_symbol *symbol,
                      const struct sct_source_place *place) {
  if (has_namesake(symbol))
    snprintf(answer->unit, sizeof answer->unit, "%s",
             place->defined_in ? place->defined_in : symbol->unit);
}

/* Of the call that returns to `address`. False if it names no function. */
static bool find_callee(struct sct_name_answer *answer, uint64_t address) {
  Dwarf_Addr bias = 0;
  Elf *elf = dwfl_module_getelf(object.module, &bias);
  struct sct_call_target target = sct_call_target_before(elf, address - bias);
  const struct sct_symbol *symbol =
      target.address ? sct_symbol_at(&object.symbols, target.address + bias) : NULL;
  if (!target.import && (!symbol || symbol->start != target.address + bias)) return false;
  *answer = (struct sct_name_answer){.start = symbol ? symbol->start : 0, .is_called = true};
  struct sct_source_place place = {.symbol = symbol ? symbol->name : target.import};
  if (symbol && dwfl_module_getdwarf(object.module, &bias))
    sct_find_in_source(&place, &object.debug_info, symbol->start - bias, SCT_ENTRY);
  take_place(answer, &place);
  if (symbol) take_unit(answer, symbol, &place);
  return true;
}

void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer) {
  if (!object.path || strcmp(object.path, question->subject) != 0) open_object(question->subject);
  if (!object.module || !has_build_id(question->build_id)) {
    answer->outcome = object.module ? SCT_OBJECT_CHANGED : SCT_OBJECT_GONE;
    return;
  }
  bool sampled = question->kind == SCT_FUNCTION || question->kind == SCT_IN_CALL_STACK;
  uint64_t address = sampled && question->hot_offset ? question->hot_offset : question->offset;
  const struct sct_symbol *symbol = sct_symbol_at(&object.symbols, address);
  if (!symbol) symbol = sct_symbol_at(&object.symbols, question->offset);
  /* Only a function's own start may speak for an address that no symbol covers. */
  if (symbol && symbol->end <= address && symbol->end > symbol->start) symbol = NULL;
  if (!symbol && *object.path != '/') symbol = vdso_symbol_for(question->offset);
  struct sct_source_place places[1 + SCT_MOST_INLINED] = {{.symbol = symbol ? symbol->name : NULL}};
  Dwarf_Addr bias;
  object.debug_info.dwarf = dwfl_module_getdwarf(object.module, &bias);
  if (object.debug_info.dwarf && question->kind == SCT_IN_CALL_STACK)
    answer->following =
        sct_find_inlined(places, SCT_MOST_INLINED, &object.debug_info, address - bias);
  else if (object.debug_info.dwarf)
    sct_find_in_source(places, &object.debug_info, address - bias,
                       sampled                              ? SCT_HOT_SPOT
                       : symbol && symbol->start == address ? SCT_ENTRY
                                                            : SCT_CALL);
  for (int i = 0; i <= answer->following; i++) {
    if (i) answer[i] = (struct sct_name_answer){0};
    take_place(&answer[i], &places[i]);
  }
  if (symbol && sampled) take_unit(answer, symbol, places);
  if (question->kind == SCT_IN_CALL_STACK)
    answer->following += find_callee(&answer[answer->following + 1], address + 1);
}
