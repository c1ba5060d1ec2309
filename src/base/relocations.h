/* The places in a loaded object where the loader has written the addresses of what it imports. */
#ifndef SCT_BASE_RELOCATIONS_H
#define SCT_BASE_RELOCATIONS_H

#include "base/objects.h"

struct sct_import_place {
  const ElfW(Sym) * symbol;
  const char *name;
  void *bound;    /* the address that is there */
  bool for_calls; /* only, in which case the loader may not have bound it yet */
};

/* Offers each place to `choose`, which returns the address that is to be there. */
typedef void *sct_import_chooser(const struct sct_import_place *import, void *data);
void sct_rebind_imports(struct sct_object object, sct_import_chooser *choose, void *data);

/* Changes a word of the object, whatever the protection of its page. */
void sct_object_overwrite(struct sct_object object, const void *place, uintptr_t word);

bool sct_is_weak_import(const struct sct_import_place *import);

/* The loader leaves a weak import NULL if its library is loaded later. This binds those of the
 * object that this code is in to the library `soname`, which then stays loaded. False if it is not
 * loaded. The compiler takes such an address for a constant, so a function that has looked at one
 * before this call must not use it afterwards. */
bool sct_bind_own_imports(const char *soname);

/* The same for a library that the caller keeps loaded. */
void sct_bind_own_imports_to(struct sct_object library);

#endif
