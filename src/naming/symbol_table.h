/* An object's symbols, sorted by address. dwfl_module_addrinfo would read them all for each
 * address, and a large library has hundreds of thousands. */
#ifndef SCT_NAMING_SYMBOL_TABLE_H
#define SCT_NAMING_SYMBOL_TABLE_H

#include "base/memory.h"

#include <elfutils/libdwfl.h>

/* The strings are the module's. */
struct sct_symbol {
  const char *name;
  GElf_Addr start, end;
  GElf_Addr furthest_end; /* of this symbol and all before it */
  int binding, index;
  const char *unit; /* the source file of a static one, or NULL */
};
typedef SCT_ARRAY(struct sct_symbol) sct_symbol_table;

/* Free `at`. */
sct_symbol_table sct_read_symbols(Dwfl_Module *module);

/* The innermost symbol that holds `address`, or else one without a size that starts there. NULL if
 * there is none: in a stripped object, the nearest earlier symbol is another function's. */
const struct sct_symbol *sct_symbol_at(const sct_symbol_table *table, GElf_Addr address);

/* Whether it is static, and another function has its name. */
bool sct_has_namesake(const sct_symbol_table *table, const struct sct_symbol *symbol);

#endif
