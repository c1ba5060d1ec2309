/* What the generated wrappers are made of. */
#ifndef SCT_INTERCEPT_MPI_CALL_H
#define SCT_INTERCEPT_MPI_CALL_H

#include "intercept/mpi/bytes.h"
#include "intercept/mpi/community.h"
#include "intercept/mpi/declarations.h"
#include "intercept/mpi/fortran.h"
#include "intercept/mpi/log/log.h"
#include "intercept/mpi/next.h"
#include "intercept/mpi/persistent.h"
#include "intercept/process/connection.h"

struct sct_mpi_call {
  enum sct_thread_state previous;
  int peers;
  uint64_t bytes;
  uint64_t file_call_began;
  struct sct_persistent *started; /* by MPI_Start */
};

/* True for a call that is not the program's own, as when a Fortran binding calls the C one. */
static inline bool sct_mpi_passes(void) { return SCT_UNLIKELY(!sct_core || sct_call_depth); }

static inline struct sct_mpi_call sct_mpi_enter(const struct sct_operation_type *type) {
  sct_call_depth++;
  return (struct sct_mpi_call){.previous = sct_core->calls.enter(type->activity)};
}

/* Whether the thread's last test or probe found nothing. */
static _Thread_local bool sct_poll_missed SCT_TLS_MODEL __attribute__((unused));

static inline struct sct_mpi_call sct_mpi_enter_poll(void) {
  sct_call_depth++;
  return (struct sct_mpi_call){.previous = sct_core->calls.enter_poll(sct_poll_missed)};
}

static inline void sct_mpi_polled(bool missed) {
  if (sct_poll_missed && !missed) sct_core->calls.poll_succeeds();
  sct_poll_missed = missed;
}

static inline void sct_mpi_leave(const struct sct_mpi_call *call,
                                 const struct sct_operation_type *type, const void *caller) {
  sct_core->calls.leave_call(call->previous, type, call->bytes, call->peers, caller);
  sct_call_depth--;
}

#endif
