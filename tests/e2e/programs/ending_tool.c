/* Another profiling tool, which knows nothing of libsct and so calls PMPI directly. */
#include <mpi.h>
#include <stdio.h>

static int started;

int MPI_Init(int *argc, char ***argv) {
  started++;
  return PMPI_Init(argc, argv);
}

int MPI_Finalize(void) {
  if (started == 1) fputs("the tool saw the start and the end\n", stdout);
  return PMPI_Finalize();
}
