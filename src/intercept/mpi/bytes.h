/* The size of a call's message. A datatype is looked at only if MPI itself had to. */
#ifndef SCT_INTERCEPT_MPI_BYTES_H
#define SCT_INTERCEPT_MPI_BYTES_H

#include "intercept/mpi/handles.h"

#include <stddef.h>

static inline uint64_t sct_bytes_of(MPI_Count count, MPI_Datatype type) {
  return SCT_LIKELY(count > 0) ? (uint64_t)count * sct_type_size(type) : 0;
}

SCT_ALWAYS_INLINE uint64_t sct_bytes_with(int partner, MPI_Count count, MPI_Datatype type) {
  return SCT_UNLIKELY(partner == MPI_PROC_NULL) ? 0 : sct_bytes_of(count, type);
}

static inline uint64_t sct_larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

static inline bool sct_is_root(int root, MPI_Comm comm) {
  const struct sct_known_comm *known = sct_known_comm(comm);
  return root == (known->inter ? MPI_ROOT : known->rank);
}

uint64_t sct_bytes_received(const MPI_Status *status);

/* An array of int, MPI_Fint or MPI_Count. */
struct sct_counts {
  const void *at;
  size_t width;
};
#define SCT_COUNTS(array) ((struct sct_counts){(array), sizeof *(array)})

/* An array of datatypes in either language. */
struct sct_types {
  const MPI_Datatype *c;
  const MPI_Fint *fortran;
};

uint64_t sct_mean_block(int blocks, struct sct_counts counts, MPI_Datatype type);
uint64_t sct_mean_typed_block(int blocks, struct sct_counts counts, struct sct_types types);

#endif
