#include "intercept/mpi/fortran_libraries.h"

#include "base/weak_mpi.h"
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

void sct_fortran_load(const char *name) {
  static const char *const sonames[] = {SCT_MPI_FORTRAN_SONAMES NULL};
  for (const char *const *soname = sonames; *soname && !sct_scope_any_definition(name); soname++)
    dlopen(*soname, RTLD_LAZY | RTLD_GLOBAL);
}

/* MPICH sets MPI_F_STATUS_IGNORE in its first Fortran call, which is too late for the wrapper. */
void sct_fortran_prepare(struct sct_object library) {
  if (MPI_F_STATUS_IGNORE) return;
  void (*set_constants)(void) = (void (*)(void))sct_scope_definition(library, "mpirinitf_");
  if (set_constants) set_constants();
}
