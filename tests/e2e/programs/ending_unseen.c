/* Calls MPI through the library's handle, as Python's ctypes does, which no preload can catch. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stddef.h>

#define FROM(library, name) ((__typeof__(&(name)))dlsym(library, #name))

int main(void) {
  Dl_info mpi;
  dladdr((void *)PMPI_Initialized, &mpi);
  void *library = dlopen(mpi.dli_fname, RTLD_LAZY);
  FROM(library, MPI_Init)(NULL, NULL);
  FROM(library, MPI_Barrier)(MPI_COMM_WORLD);
  return FROM(library, MPI_Finalize)();
}
