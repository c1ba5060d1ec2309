/* Preloaded, it takes channels away from the roll call: PMIx, and with -DNO_NAMES the name service
 * too. libsct knows PMIx by a variable that MPI no longer needs once it has started. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <mpi.h>
#include <stdlib.h>

int PMPI_Query_thread(int *level) {
  unsetenv("PMIX_NAMESPACE");
  return ((int (*)(int *))dlsym(RTLD_NEXT, "PMPI_Query_thread"))(level);
}

#ifdef NO_NAMES
int PMPI_Publish_name(const char *name, MPI_Info info, const char *port) { return MPI_ERR_NAME; }
#endif
