/* What the OpenSHMEM wrappers share. */
#ifndef SCT_INTERCEPT_SHMEM_CALL_H
#define SCT_INTERCEPT_SHMEM_CALL_H

#include "intercept/process/gate.h"
#include "intercept/process/program.h"

/* Its name from Open MPI 3 to 5. */
#define SCT_SHMEM_SONAME "liboshmem.so.40"

sct_gate_chooser sct_shmem_choose SCT_HIDDEN;

/* The head of a wrapper. */
#define SCT_WRAP_SHMEM(type, name, parameters) SCT_GATE(sct_shmem_choose, type, name, parameters)

/* One call in progress. */
struct sct_shmem_call {
  const struct sct_operation_type *type; /* NULL if it is not recorded */
  enum sct_thread_state previous;
  uint64_t bytes;
  int peers;
  const void *caller;
};

struct sct_shmem_call sct_shmem_enter(const struct sct_operation_type *type, uint64_t bytes,
                                      int peers, const void *caller) SCT_HIDDEN;
void sct_shmem_leave(const struct sct_shmem_call *call) SCT_HIDDEN;

/* The number of PEs, once OpenSHMEM is up. */
extern int sct_shmem_pes SCT_HIDDEN;

#endif
