/* What DWARF debug information says about an address. */
#ifndef SCT_NAMING_DEBUG_INFO_H
#define SCT_NAMING_DEBUG_INFO_H

#include "base/memory.h"

#include <elfutils/libdw.h>

/* A function, or a copy of one that is inlined. Its code lies between `low` and `high`. */
struct sct_function {
  Dwarf_Die entry;
  Dwarf_Die written; /* the same, or for one of GCC's OpenMP regions the function that has it */
  Dwarf_Addr low, high;
};
typedef SCT_ARRAY(struct sct_function) sct_functions;

/* Set `dwarf` and leave the rest as zeros; free `functions.at`. A compilation unit of C++ takes
 * long to walk, so the last one's functions are kept: ask in the order of addresses. */
struct sct_debug_info {
  Dwarf *dwarf;
  Dwarf_Die unit;
  sct_functions functions;
};

enum sct_code_role {
  SCT_CALL,     /* belongs to the innermost inlined function */
  SCT_HOT_SPOT, /* belongs to the whole function, and to a line outside the system's headers */
  SCT_ENTRY,    /* the first instruction of a function, which stands for its first line */
};

/* Each is NULL or 0 if unknown. The strings are the object's. */
struct sct_source_place {
  const char *symbol, *file;
  const char *defined_in;
  int line;
};

/* `place` comes with the name from the symbol table, which stays unless there is a better one. */
void sct_find_in_source(struct sct_source_place *place, struct sct_debug_info *info,
                        Dwarf_Addr address, enum sct_code_role role);

/* `places[0]` is as above. Adds at most `most` functions that are inlined at the address, from the
 * outside in and without those of the system's headers, and returns their number. Each gets the
 * line that leads on to the next. */
int sct_find_inlined(struct sct_source_place *places, int most, struct sct_debug_info *info,
                     Dwarf_Addr address);

#endif
