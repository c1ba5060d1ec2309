#include "naming/debug_info.h"
#include "naming/objects.h"
#include "naming/symbol_names.h"
#include "naming/symbol_table.h"
#include "profile/details.h"

#include <elfutils/libdwfl.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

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

void sct_look_up_code(const struct sct_name_question *question, struct sct_name_answer *answer) {
  if (!object.path || strcmp(object.path, question->subject) != 0) open_object(question->subject);
  if (!object.module || !has_build_id(question->build_id)) {
    answer->outcome = object.module ? SCT_OBJECT_CHANGED : SCT_OBJECT_GONE;
    return;
  }
  const struct sct_symbol *symbol = sct_symbol_at(&object.symbols, question->offset);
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
