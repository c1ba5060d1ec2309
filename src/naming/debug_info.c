#include "naming/debug_info.h"

#include <dwarf.h>
#include <string.h>

static bool find_unit(Dwarf *dwarf, Dwarf_Addr address, Dwarf_Die *unit) {
  if (dwarf_addrdie(dwarf, address, unit)) return true;
  /* Clang writes no index of addresses. */
  size_t header;
  for (Dwarf_Off at = 0, next; dwarf_nextcu(dwarf, at, &next, &header, NULL, NULL, NULL) == 0;
       at = next)
    if (dwarf_offdie(dwarf, at + header, unit) && dwarf_haspc(unit, address) > 0) return true;
  return false;
}

/* Not dwarf_getscopes, which misses what is written inside something that does not hold the
 * address: module procedures, lambdas and GCC's OpenMP regions. */
static void list_functions(sct_functions *functions, Dwarf_Die *parent, Dwarf_Die around) {
  Dwarf_Die child;
  for (int end = dwarf_child(parent, &child); !end; end = dwarf_siblingof(&child, &child)) {
    int tag = dwarf_tag(&child);
    if (dwarf_hasattr(&child, DW_AT_declaration) && tag == DW_TAG_subprogram) continue;
    const char *name = tag == DW_TAG_subprogram ? dwarf_diename(&child) : NULL;
    Dwarf_Die written = name && !strstr(name, "._omp_fn") ? child : around;
    if (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
      struct sct_function *function = SCT_PUSH(*functions);
      *function =
          (struct sct_function){child, name && written.addr ? written : child, .low = UINT64_MAX};
      Dwarf_Addr base, start, stop;
      for (ptrdiff_t at = 0; (at = dwarf_ranges(&child, at, &base, &start, &stop)) > 0;) {
        if (start < function->low) function->low = start;
        if (stop > function->high) function->high = stop;
      }
    }
    list_functions(functions, &child, written);
  }
}

/* The function that holds an address, and then those inlined there, from the outside in. */
static sct_functions holders_of(const sct_functions *functions, Dwarf_Addr address) {
  sct_functions holders = {0};
  SCT_EACH (function, *functions) {
    if (address < function->low || address >= function->high ||
        dwarf_haspc(&function->entry, address) <= 0)
      continue;
    if (dwarf_tag(&function->entry) == DW_TAG_subprogram) holders.count = 0;
    *SCT_PUSH(holders) = *function;
  }
  return holders;
}

static const char *symbol_of(Dwarf_Die *function) {
  static const unsigned best_first[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
  Dwarf_Attribute attribute;
  for (size_t i = 0; i < SCT_LENGTH(best_first); i++)
    if (dwarf_attr_integrate(function, best_first[i], &attribute))
      return dwarf_formstring(&attribute);
  return NULL;
}

static bool is_outlined(const char *symbol) { return symbol && strncmp(symbol, ".omp", 4) == 0; }

/* Not dwarf_decl_file, which in older elfutils misses file 0, where DWARF 5 has the main source. */
static const char *file_of(Dwarf_Die *unit, Dwarf_Die *function, unsigned which) {
  Dwarf_Attribute attribute;
  Dwarf_Word file;
  Dwarf_Files *files;
  if (dwarf_formudata(dwarf_attr_integrate(function, which, &attribute), &file) != 0 ||
      dwarf_getsrcfiles(unit, &files, NULL) != 0)
    return NULL;
  return dwarf_filesrc(files, file, NULL, NULL);
}

/* Up to version 16, Clang calls every OpenMP region .omp_outlined. and does not say whose it is.
 * It is taken to belong to the last function that begins before it. */
static const char *enclosing_symbol(struct sct_debug_info *info, Dwarf_Die *outlined) {
  const char *outlined_file = file_of(&info->unit, outlined, DW_AT_decl_file), *best = NULL;
  int outlined_line, best_line = 0, line;
  if (!outlined_file || dwarf_decl_line(outlined, &outlined_line) != 0) return NULL;
  SCT_EACH (function, info->functions) {
    if (dwarf_decl_line(&function->entry, &line) != 0 || line > outlined_line || line <= best_line)
      continue;
    const char *file = file_of(&info->unit, &function->entry, DW_AT_decl_file);
    const char *symbol = symbol_of(&function->entry);
    if (!file || strcmp(file, outlined_file) != 0 || !symbol || is_outlined(symbol)) continue;
    best = symbol;
    best_line = line;
  }
  return best;
}

/* The symbols MAIN__ and solve_ are not what the source says. One of a module names that too. */
static const char *fortran_name(Dwarf_Die *unit, Dwarf_Die *function, const char *symbol) {
  int language = dwarf_srclang(unit);
  bool fortran = language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
                 language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
                 language == DW_LANG_Fortran08;
  const char *name = dwarf_diename(function);
  if (!fortran || !name) return NULL;
  bool program = strncmp(symbol, "MAIN__", strlen("MAIN__")) == 0 || strcmp(symbol, "_QQmain") == 0;
  bool external = strncmp(symbol, name, strlen(name)) == 0 && symbol[strlen(name)] == '_';
  return program || external ? name : NULL;
}

static void name_function(struct sct_source_place *place, struct sct_debug_info *info,
                          struct sct_function *found) {
  Dwarf_Die *function = &found->entry;
  if (!place->symbol || dwarf_tag(function) == DW_TAG_inlined_subroutine)
    place->symbol = symbol_of(function);
  if (!place->symbol) return;
  place->defined_in = file_of(&info->unit, function, DW_AT_decl_file);
  const char *better = is_outlined(place->symbol)
                           ? enclosing_symbol(info, function)
                           : fortran_name(&info->unit, &found->written, place->symbol);
  if (better) place->symbol = better;
}

/* Of several lines at one address, dwarf_getsrc_die gives the last. */
static Dwarf_Line *first_line_at(Dwarf_Die *unit, Dwarf_Addr address) {
  Dwarf_Lines *lines;
  size_t count;
  if (dwarf_getsrclines(unit, &lines, &count) != 0) return NULL;
  for (size_t i = 0; i < count; i++) {
    Dwarf_Line *line = dwarf_onesrcline(lines, i);
    Dwarf_Addr at;
    bool statement, end;
    if (dwarf_lineaddr(line, &at) == 0 && at == address &&
        dwarf_linebeginstatement(line, &statement) == 0 && statement &&
        dwarf_lineendsequence(line, &end) == 0 && !end)
      return line;
  }
  return NULL;
}

static bool is_system_header(const char *file) {
  return strncmp(file, "/usr/include/", strlen("/usr/include/")) == 0 ||
         strstr(file, "/include/c++/") || strstr(file, "/lib/gcc/") || strstr(file, "/lib/clang/");
}

static void move_to_caller(struct sct_source_place *place, Dwarf_Die *unit, Dwarf_Die *inlined) {
  Dwarf_Attribute attribute;
  Dwarf_Word line;
  const char *file = file_of(unit, inlined, DW_AT_call_file);
  if (!file || dwarf_formudata(dwarf_attr(inlined, DW_AT_call_line, &attribute), &line) != 0)
    return;
  place->file = file;
  place->line = (int)line;
}

static bool enter_unit(struct sct_debug_info *info, Dwarf_Addr address) {
  Dwarf_Die unit;
  if (!find_unit(info->dwarf, address, &unit)) return false;
  if (unit.addr == info->unit.addr) return true;
  info->unit = unit;
  info->functions.count = 0;
  list_functions(&info->functions, &info->unit, (Dwarf_Die){0});
  return true;
}

static void take_line(struct sct_source_place *place, Dwarf_Line *line) {
  if (line && dwarf_lineno(line, &place->line) == 0) place->file = dwarf_linesrc(line, NULL, NULL);
}

int sct_find_inlined(struct sct_source_place *places, int most, struct sct_debug_info *info,
                     Dwarf_Addr address) {
  if (!enter_unit(info, address)) return 0;
  sct_functions found = holders_of(&info->functions, address);
  if (!found.count) take_line(places, dwarf_getsrc_die(&info->unit, address));
  int count = 0;
  for (size_t i = 0; i < found.count && count <= most; i++) {
    struct sct_source_place place = {.symbol = i ? NULL : places->symbol};
    name_function(&place, info, &found.at[i]);
    if (i + 1 < found.count)
      move_to_caller(&place, &info->unit, &found.at[i + 1].entry);
    else
      take_line(&place, dwarf_getsrc_die(&info->unit, address));
    if (!i || (place.symbol && !(place.file && is_system_header(place.file))))
      places[count++] = place;
  }
  free(found.at);
  return count ? count - 1 : 0;
}

void sct_find_in_source(struct sct_source_place *place, struct sct_debug_info *info,
                        Dwarf_Addr address, enum sct_code_role role) {
  if (!enter_unit(info, address)) return;
  Dwarf_Die unit = info->unit;
  Dwarf_Line *line = role == SCT_ENTRY ? first_line_at(&unit, address) : NULL;
  if (!line) line = dwarf_getsrc_die(&unit, address);
  take_line(place, line);
  sct_functions found = holders_of(&info->functions, address);
  if (found.count) name_function(place, info, &found.at[role == SCT_CALL ? found.count - 1 : 0]);
  while (role == SCT_HOT_SPOT && found.count > 1 && place->file && is_system_header(place->file))
    move_to_caller(place, &unit, &found.at[--found.count].entry);
  free(found.at);
}
