/* Reaching MPI's own Fortran bindings, and reading their arguments. The wrappers forward to them
 * and never to C, so buffers, strings and constants such as MPI_IN_PLACE pass untouched. */
#ifndef SCT_INTERCEPT_MPI_FORTRAN_H
#define SCT_INTERCEPT_MPI_FORTRAN_H

#include "base/weak_mpi.h"

#include <stdbool.h>

/* A status is as large in Fortran as in C. */
#define SCT_STATUS_INTEGERS (sizeof(MPI_Status) / sizeof(MPI_Fint))

/* Whether this is MPI_STATUS_IGNORE or MPI_STATUSES_IGNORE of any Fortran binding. */
static inline bool sct_fortran_ignores(const void *status) {
#if defined MPICH_NUMVERSION || MPI_VERSION >= 4
  if (status == MPI_F08_STATUS_IGNORE || status == MPI_F08_STATUSES_IGNORE) return true;
#endif
  return status == MPI_F_STATUS_IGNORE || status == MPI_F_STATUSES_IGNORE;
}

static inline const MPI_Status *sct_fortran_status(const MPI_Fint *status, MPI_Status *room) {
  PMPI_Status_f2c(status, room);
  return room;
}

/* An array of requests in either language. */
struct sct_requests {
  const MPI_Request *c;
  const MPI_Fint *fortran;
};

static inline MPI_Request sct_request_at(struct sct_requests requests, int i) {
  if (requests.fortran) return PMPI_Request_f2c(requests.fortran[i]);
  return requests.c ? requests.c[i] : MPI_REQUEST_NULL;
}

/* How a call reports indices: `function` is the Fortran MPI_Waitany, Testany (`flag`), Waitsome or
 * Testsome (`some`) that was called, or NULL in C. */
struct sct_indexing {
  void *function;
  bool some, flag;
};

/* The index of the first request. In Fortran it should be 1, but is 0 in the mpi_f08 of MPICH 4.0.
 * For the main thread only. */
int sct_first_index(struct sct_indexing indexing);

#endif
