/* An object's symbols, sorted by address. dwfl_module_addrinfo would read them all for each
 * address, and a large library has hundreds of thousands. */
#ifndef SCT_NAMING_SYMBOL_TABLE_H
#define SCT_NAMING_SYMBOL_TABLE_H

#include "base/memory.h"

#include <elfutils/libdwfl.h>

struct sct_symbol {
  const char *name; /* the module's */
  GElf_Addr start, end;
  GElf_Addr furthest_end; /* of this symbol and all before it */
  int binding, index;
};

/* Free `at`. */
typedef SCT_ARRAY(struct sct_symbol) sct_symbol_table;

sct_symbol_table sct_read_symbols(Dwfl_Module *module);

/* The innermost symbol that holds `address`, or else one without a size that starts there. NULL if
 * there is none: in a stripped object, the nearest earlier symbol is that of some other function.
 */
const struct sct_symbol *sct_symbol_at(const sct_symbol_table *table, GElf_Addr address);

#endif
