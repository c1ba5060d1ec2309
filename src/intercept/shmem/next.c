/* Which calls reach the OpenSHMEM wrappers. Libraries for shared memory like these names too. */
#include "intercept/mpi/next.h"
#include "base/symbols.h"
#include "intercept/process/bypass.h"
#include "intercept/process/scope.h"
#include "intercept/shmem/call.h"

#include <dlfcn.h>

static bool leads_to_our_library(struct sct_object object) {
  return sct_object_named(SCT_SHMEM_SONAME).path &&
         sct_object_has_prefix(object, SCT_IMPORTED, "pshmem_");
}

static bool is_meant(const char *name, const void *definition) {
  struct sct_object home = sct_object_at(definition);
  if ((sct_object_is(home, SCT_SHMEM_SONAME) || leads_to_our_library(home)) && sct_mpi_bind())
    return true;
  sct_bypass_passed(name, home);
  return false;
}

static void load(const char *name) {
  (void)name;
  dlopen(SCT_SHMEM_SONAME, RTLD_NOW | RTLD_GLOBAL);
}

void *sct_shmem_choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  static const struct sct_optional_library shmem = {is_meant, load};
  return sct_scope_choose(gate, caller, &shmem);
}
