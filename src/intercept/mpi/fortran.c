#include "intercept/mpi/fortran.h"

#include <stddef.h>

typedef void waitany(MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *);
typedef void other_wait(MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *, MPI_Fint *);

/* Lets the function complete a request that is complete from the start. */
static int try_out(void *function, bool some, bool flag) {
  MPI_Request request;
  PMPI_Irecv(NULL, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request);
  MPI_Fint one = 1, handle = PMPI_Request_c2f(request), index = 1, done, error;
  MPI_Fint status[SCT_STATUS_INTEGERS];
  if (some)
    ((other_wait *)function)(&one, &handle, &done, &index, status, &error);
  else if (flag)
    ((other_wait *)function)(&one, &handle, &index, &done, status, &error);
  else
    ((waitany *)function)(&one, &handle, &index, status, &error);
  return index != 0;
}

int sct_first_index(struct sct_indexing indexing) {
  void *function = indexing.function;
  if (!function) return 0;
  static struct {
    void *function;
    int base;
  } tried[8]; /* four functions in two bindings */
  int i = 0;
  while (tried[i].function && tried[i].function != function) i++;
  if (!tried[i].function) {
    tried[i].function = function;
    tried[i].base = try_out(function, indexing.some, indexing.flag);
  }
  return tried[i].base;
}
