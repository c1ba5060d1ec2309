/* What DWARF debug information says about an address. */
#ifndef SCT_NAMING_DEBUG_INFO_H
#define SCT_NAMING_DEBUG_INFO_H

#include <elfutils/libdw.h>

enum sct_code_role {
  SCT_CALL,     /* belongs to the innermost inlined function */
  SCT_HOT_SPOT, /* belongs to the whole function, and to a line outside the system's headers */
  SCT_ENTRY,    /* the first instruction of a function, which stands for its first line */
};

/* Each is NULL or 0 if unknown. The strings are the object's. */
struct sct_source_place {
  const char *symbol, *file;
  int line;
};

/* `place` comes with the name from the symbol table, which stays unless there is a better one. */
void sct_find_in_source(struct sct_source_place *place, Dwarf *dwarf, Dwarf_Addr address,
                        enum sct_code_role role);

#endif
