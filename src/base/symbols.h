/* The dynamic symbols of what is loaded in this process. Unlike dlsym(), this tells which object
 * imports a name, and it does not take a stub in the executable for a definition. */
#ifndef SCT_BASE_SYMBOLS_H
#define SCT_BASE_SYMBOLS_H

#include "base/objects.h"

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
bool sct_object_has(struct sct_object object, enum sct_linkage linkage,
                    bool (*matches)(const char *name, const char *text), const char *text);

/* The object's own definition of `name` that follows `previous`, or the first for NULL. Each
 * version has one. NULL after the last. */
const ElfW(Sym) *
    sct_next_definition(struct sct_object object, const char *name, const ElfW(Sym) * previous);

/* The one in its default version, or NULL. */
const ElfW(Sym) * sct_symbol_defined(struct sct_object object, const char *name);

static inline bool sct_object_defines(struct sct_object object, const char *name) {
  return sct_symbol_defined(object, name) != NULL;
}

/* The address of the object's own plain function or variable `name`, or NULL. */
void *sct_object_address(struct sct_object object, const char *name);

/* The same for the object or else the libraries that it needs, in the loader's order. To get a
 * handle for dlsym() would not do: in exit(), dlopen() runs a library's constructors again. */
void *sct_object_reaches(struct sct_object object, const char *name);

/* The first of those same objects that passes, or none. */
struct sct_object sct_first_reached(struct sct_object object, sct_object_test *test,
                                    const void *data);

bool sct_object_imports(struct sct_object object, const char *name);

/* In either case, as Fortran's names are. */
bool sct_symbol_starts_with(const char *name, const char *prefix);
/* Whether that holds for some function with this linkage. */
bool sct_object_has_prefix(struct sct_object object, enum sct_linkage linkage, const char *prefix);

/* Whether the loader would take this object for a library that is needed as `soname`. */
bool sct_object_is(struct sct_object object, const char *soname);

/* The first such object, or none. */
struct sct_object sct_object_named(const char *soname);

/* An entry of the dynamic section: the table that it points to or NULL, or its number or 0. */
const void *sct_dynamic_table(struct sct_object object, long tag);
size_t sct_dynamic_number(struct sct_object object, long tag);

#endif
