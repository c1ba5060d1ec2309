/* The dynamic symbols of what is loaded in this process. Unlike dlsym(), this tells which object
 * imports a name, and it does not take a stub in the executable for a definition. */
#ifndef SCT_INTERCEPT_PROCESS_SYMBOLS_H
#define SCT_INTERCEPT_PROCESS_SYMBOLS_H

#include "intercept/process/objects.h"

#include <stddef.h>

struct sct_symbols {
  const ElfW(Sym) * table;
  const char *names;
  size_t count;
};

/* Valid for as long as the object is loaded. */
struct sct_symbols sct_symbols_of(struct sct_object object);

enum sct_linkage { SCT_IMPORTED, SCT_DEFINED };

/* The name of symbol `index` if it has this linkage and is no variable, or else "". */
static inline const char *sct_symbol_name(struct sct_symbols symbols, size_t index,
                                          enum sct_linkage linkage) {
  const ElfW(Sym) *symbol = &symbols.table[index];
  if (ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT) return "";
  bool defined = symbol->st_shndx != SHN_UNDEF;
  return defined == (linkage == SCT_DEFINED) ? symbols.names + symbol->st_name : "";
}

/* Whether some symbol with this linkage passes `matches(its name, text)`. */
bool sct_symbols_have(struct sct_symbols symbols, enum sct_linkage linkage,
                      bool (*matches)(const char *name, const char *text), const char *text);

#endif
