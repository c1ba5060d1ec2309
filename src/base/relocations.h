/* The places in a loaded object where the loader has written the addresses of what it imports. */
#ifndef SCT_BASE_RELOCATIONS_H
#define SCT_BASE_RELOCATIONS_H

#include "base/objects.h"

/* Offers each place of a weak import to `choose`, which gets the address that is there and returns
 * the one that is to be. */
void sct_rebind_weak_imports(struct sct_object object,
                             void *(*choose)(const char *name, void *bound, void *data),
                             void *data);

/* The loader leaves a weak import NULL if its library is loaded later. This binds those of the
 * object that this code is in to the library `soname`, which then stays loaded. False if it is not
 * loaded. The compiler takes such an address for a constant, so a function that has looked at one
 * before this call must not use it afterwards. */
bool sct_bind_own_imports(const char *soname);

#endif
