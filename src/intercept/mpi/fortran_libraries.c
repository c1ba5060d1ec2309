#include "intercept/mpi/fortran_libraries.h"

#include "config.h"
#include "intercept/process/errno_kept.h"

#include <dlfcn.h>
#include <stddef.h>

/* MPICH knows MPI_IN_PLACE and its like by their addresses in these common blocks. The linker
 * exports a program's blocks only if a library names them, and otherwise the library that is
 * opened below would use blocks of its own. Open MPI's are named by its C library. */
extern char mpipriv1_ __attribute__((weak)), mpipriv2_ __attribute__((weak)),
    mpiprivc_ __attribute__((weak)), mpifcmb5_ __attribute__((weak)),
    mpifcmb9_ __attribute__((weak)), mpifcmba_ __attribute__((weak));
__attribute__((used)) static const char *const common_blocks[] = {
    &mpipriv1_, &mpipriv2_, &mpiprivc_, &mpifcmb5_, &mpifcmb9_, &mpifcmba_};

void *sct_fortran_symbol(const char *symbol) {
  static const char *const sonames[] = {SCT_MPI_FORTRAN_SONAMES NULL};
  SCT_KEEP_ERRNO;
  void *found = dlsym(RTLD_NEXT, symbol);
  /* The wrappers can replace all that a program uses of these libraries, which --as-needed then
   * drops from it. RTLD_NEXT also misses those that came with a plugin. */
  for (const char *const *soname = sonames; !found && *soname; soname++) {
    void *library = dlopen(*soname, RTLD_LAZY);
    if (library) found = dlsym(library, symbol);
  }
  dlerror(); /* or the program would find our failed lookups there */
  return found;
}
