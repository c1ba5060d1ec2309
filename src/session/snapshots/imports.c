#include "session/snapshots/imports.h"

#include "base/loader_error.h"
#include "base/relocations.h"
#include "base/symbols.h"

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>

struct request {
  struct sct_import *imports;
  size_t count;
  unsigned long long loader_changes;
};

/* Of the places that are not only for calls, as in code built with -fno-plt, those that hold the
 * function's address are taken. */
static void *replacement_for(const struct sct_import_place *place, void *argument) {
  const struct request *request = argument;
  /* A program that is not position-independent lends its own stub as the address of a function
   * whose address it takes. That stub is then the original, and must go on leading there. */
  bool lends_stub = place->symbol->st_shndx == SHN_UNDEF && place->symbol->st_value;
  if (ELF64_ST_TYPE(place->symbol->st_info) != STT_FUNC || lends_stub) return place->bound;
  for (size_t i = 0; i < request->count; i++) {
    const struct sct_import *import = &request->imports[i];
    /* A process has thousands of places, and the first letter rules out most of them. */
    if (*place->name == *import->name && import->original &&
        strcmp(place->name, import->name) == 0 &&
        (place->for_calls || place->bound == import->original))
      return import->replacement;
  }
  return place->bound;
}

/* True if it must begin again. */
static bool redirect_object(struct sct_object object, void *argument) {
  struct request *request = argument;
  if (sct_loader_changes() != request->loader_changes) return true;
  sct_rebind_imports(object, replacement_for, request);
  return false;
}

/* An object that another thread is still loading must not be touched. dlsym waits for that thread,
 * so all is safe if nothing was added since before the calls to dlsym. */
void sct_redirect_imports(struct sct_import *imports, size_t count) {
  SCT_KEEP_DLERROR;
  struct request request = {imports, count, 0};
  do {
    request.loader_changes = sct_loader_changes();
    for (size_t i = 0; i < count; i++) imports[i].original = dlsym(RTLD_DEFAULT, imports[i].name);
  } while (sct_any_object(redirect_object, &request));
}

/* The original need not lie in the object: it may be the replacement of another copy of libsct. The
 * loader adds the object's base to a value, so any address can be reached. */
static bool redefine_in(struct sct_object object, void *argument) {
  const struct sct_import *import = argument;
  for (const ElfW(Sym) *symbol = NULL;
       (symbol = sct_next_definition(object, import->name, symbol));)
    if (object.bias + symbol->st_value == (uintptr_t)import->original)
      sct_object_overwrite(object, &symbol->st_value, (uintptr_t)import->replacement - object.bias);
  return false;
}

void sct_redirect_for_good(struct sct_import *imports, size_t count) {
  sct_redirect_imports(imports, count);
  for (size_t i = 0; i < count; i++)
    if (imports[i].original) sct_any_object(redefine_in, &imports[i]);
}
