/* What the OpenSHMEM wrappers share. */
#ifndef SCT_INTERCEPT_SHMEM_CALL_H
#define SCT_INTERCEPT_SHMEM_CALL_H

#include "intercept/process/program.h"

struct sct_shmem_function {
  struct sct_operation_type type;
  void *_Atomic real;
};

/* One call in progress. */
struct sct_shmem_call {
  void *real;
  const struct sct_operation_type *type; /* NULL if it is not recorded */
  enum sct_thread_state previous;
  uint64_t bytes;
  int peers;
  const void *caller;
};

struct sct_shmem_call sct_shmem_enter(struct sct_shmem_function *function, uint64_t bytes,
                                      int peers, const void *caller) SCT_HIDDEN;
void sct_shmem_leave(const struct sct_shmem_call *call) SCT_HIDDEN;

/* The number of PEs, once OpenSHMEM is up. */
extern int sct_shmem_pes SCT_HIDDEN;

#endif
