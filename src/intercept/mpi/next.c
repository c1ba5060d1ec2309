#include "intercept/mpi/next.h"

#include "base/relocations.h"
#include "base/symbols.h"
#include "intercept/mpi/fortran_libraries.h"
#include "intercept/process/bypass.h"
#include "intercept/process/scope.h"

#include <dlfcn.h>

bool sct_mpi_bind(void) {
  static atomic_bool bound;
  if (bound) return true;
  struct sct_object mpi = sct_object_named(SCT_MPI_SONAME);
  if (!mpi.path) return false;
  sct_scope_keep_loaded(mpi);
  sct_bind_own_imports_to(mpi);
  bound = true;
  return true;
}

/* MPI's Fortran libraries and other tools pass calls on by the profiling names, or by dlsym().
 * Stubs have nothing to pass them on to. */
static bool leads_to_our_mpi(struct sct_object object) {
  const void *behind = sct_object_reaches(object, "PMPI_Initialized");
  if (!sct_object_named(SCT_MPI_SONAME).path) return false;
  if (behind && !sct_object_is(sct_object_at(behind), SCT_MPI_SONAME)) return false;
  if (sct_object_has_prefix(object, SCT_IMPORTED, "pmpi")) return true;
  return behind && (sct_object_has_prefix(object, SCT_DEFINED, "pmpi") ||
                    sct_object_imports(object, "dlsym"));
}

static bool is_meant(const char *name, const void *definition) {
  struct sct_object home = sct_object_at(definition);
  if (!(sct_object_is(home, SCT_MPI_SONAME) || leads_to_our_mpi(home)) || !sct_mpi_bind()) {
    sct_bypass_passed(name, home);
    return false;
  }
  if (*name == 'm') sct_fortran_prepare(home);
  return true;
}

static void load(const char *name) {
  if (*name == 'm')
    sct_fortran_load(name);
  else
    dlopen(SCT_MPI_SONAME, RTLD_LAZY | RTLD_GLOBAL);
}

void *sct_mpi_choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  static const struct sct_optional_library mpi = {is_meant, load};
  return sct_scope_choose(gate, caller, &mpi);
}
