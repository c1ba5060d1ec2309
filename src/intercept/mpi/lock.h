/* One lock for the wrappers' tables. Never block in MPI while holding it. */
#ifndef SCT_INTERCEPT_MPI_LOCK_H
#define SCT_INTERCEPT_MPI_LOCK_H

#include "intercept/process/connection.h"

#include <pthread.h>

/* Below MPI_THREAD_MULTIPLE the program already keeps its MPI calls apart. */
extern bool sct_mpi_concurrent SCT_HIDDEN;
extern pthread_mutex_t sct_mpi_mutex SCT_HIDDEN;

static inline void sct_mpi_lock(void) {
  if (sct_mpi_concurrent) pthread_mutex_lock(&sct_mpi_mutex);
}

static inline void sct_mpi_unlock(void) {
  if (sct_mpi_concurrent) pthread_mutex_unlock(&sct_mpi_mutex);
}

#endif
