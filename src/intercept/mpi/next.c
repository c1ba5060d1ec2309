#include "intercept/mpi/next.h"

#include "base/objects.h"
#include "base/relocations.h"
#include "base/symbols.h"
#include "base/weak_mpi.h"
#include "intercept/process/bypass.h"
#include "intercept/process/scope.h"

#include <dlfcn.h>

/* MPI knows MPI_IN_PLACE and its like by their addresses in these common blocks. The linker exports
 * a program's blocks only if a library on its link line names them, and otherwise the library that
 * is opened below would use blocks of its own. */
/* clang-format off */
#define COMMON_BLOCKS(X)                                                                           \
  /* MPICH's */                                                                                    \
  X(mpipriv1_) X(mpipriv2_) X(mpiprivc_) X(mpifcmb5_) X(mpifcmb9_) X(mpifcmba_)                    \
  /* Open MPI's */                                                                                 \
  X(mpi_fortran_argv_null_) X(mpi_fortran_argvs_null_) X(mpi_fortran_bottom_)                      \
  X(mpi_fortran_errcodes_ignore_) X(mpi_fortran_in_place_) X(mpi_fortran_status_ignore_)           \
  X(mpi_fortran_statuses_ignore_) X(mpi_fortran_unweighted_) X(mpi_fortran_weights_empty_)
/* clang-format on */
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration. */
#define DECLARE(block) extern char block __attribute__((weak));
#define ADDRESS(block) &(block),
COMMON_BLOCKS(DECLARE)
__attribute__((used)) static const char *const common_blocks[] = {COMMON_BLOCKS(ADDRESS)};

/* MPI's Fortran libraries would bring the Fortran runtime into C programs, so libsct-intercept is
 * not linked to them. This loads them one by one, until one has `name`. */
static void fortran_load(const char *name) {
  static const char *const sonames[] = {SCT_MPI_FORTRAN_SONAMES NULL};
  for (const char *const *soname = sonames; *soname && !sct_scope_any_definition(name); soname++)
    dlopen(*soname, RTLD_LAZY | RTLD_GLOBAL);
}

/* For before a wrapper first calls a Fortran function of `library`. MPICH sets MPI_F_STATUS_IGNORE
 * in its first Fortran call, which is too late for the wrapper. */
static void fortran_prepare(struct sct_object library) {
  if (MPI_F_STATUS_IGNORE) return;
  void (*set_constants)(void) = (void (*)(void))sct_scope_definition(library, "mpirinitf_");
  if (set_constants) set_constants();
}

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
  if (*name == 'm') fortran_prepare(home);
  return true;
}

static void load(const char *name) {
  if (*name == 'm')
    fortran_load(name);
  else
    dlopen(SCT_MPI_SONAME, RTLD_LAZY | RTLD_GLOBAL);
}

void *sct_mpi_choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  static const struct sct_optional_library mpi = {is_meant, load};
  return sct_scope_choose(gate, caller, &mpi);
}
