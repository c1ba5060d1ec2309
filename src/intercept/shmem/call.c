/* The start and the end of OpenSHMEM, and the way into it. libsct-intercept does not link
 * liboshmem, which a program that uses only MPI should never load. */
#include "intercept/shmem/call.h"

#include "base/symbols.h"
#include "base/weak_mpi.h"
#include "intercept/mpi/roll/roll_call.h"

#include <stdlib.h>
#include <unistd.h>

/* liboshmem finds the end of the program's data by this symbol, and with another object's it can
 * crash in shmem_init. A program exports it only if a library on its link line refers to it, and
 * the linker may have dropped liboshmem from there. */
extern char _end[] SCT_EXPORT;
__attribute__((used)) static const char *const end_of_data = _end;

int sct_shmem_pes;
static pid_t owner; /* the process that is to report as it exits, or 0 */

struct sct_shmem_call sct_shmem_enter(const struct sct_operation_type *type, uint64_t bytes,
                                      int peers, const void *caller) {
  struct sct_shmem_call call = {.bytes = bytes, .peers = peers, .caller = caller};
  /* The library calls some of its own functions: a barrier as it ends, atomics for its locks. */
  if (sct_call_depth++ == 0 && sct_core) {
    call.type = type;
    call.previous = sct_core->calls.enter(call.type->activity);
  }
  return call;
}

void sct_shmem_leave(const struct sct_shmem_call *call) {
  if (call->type)
    sct_core->calls.leave_call(call->previous, call->type, call->bytes, call->peers, call->caller);
  sct_call_depth--;
}

static void ending(void) {
  owner = 0;
  sct_program_ended(sct_roll_close());
}

/* At exit OpenSHMEM ends by itself, together with the other PEs whatever the status. This runs
 * first, as it was registered later. */
static void at_exit(void) {
  if (owner == getpid()) ending();
}

/* Open MPI's OpenSHMEM starts MPI too, and the report goes through that. */
static void meet(void) {
  int mpi = 0;
  PMPI_Initialized(&mpi);
  if (mpi && sct_program_reports()) sct_roll_call();
}

static void starting(const void *caller) {
  static const struct sct_operation_type type = {"shmem_init", "function", "shmem", SCT_STATE_MPI};
  sct_call_depth++;
  sct_program_starting(&type, caller);
}

static int count_pes(void) {
  return ((int (*)(void))sct_object_address(sct_object_named(SCT_SHMEM_SONAME), "shmem_n_pes"))();
}

static void started(void) {
  if (sct_shmem_pes) return;
  sct_shmem_pes = count_pes();
  owner = getpid();
  atexit(at_exit);
  sct_program_started(meet);
}

SCT_WRAP_SHMEM(void, shmem_init, (void)) {
  starting(SCT_CALLER);
  SCT_NEXT(shmem_init)();
  sct_call_depth--;
  started();
}

SCT_WRAP_SHMEM(int, shmem_init_thread, (int requested, int *provided)) {
  starting(SCT_CALLER);
  int status = SCT_NEXT(shmem_init_thread)(requested, provided);
  sct_call_depth--;
  if (status == 0) started();
  return status;
}

SCT_WRAP_SHMEM(void, start_pes, (int npes)) {
  starting(SCT_CALLER);
  SCT_NEXT(start_pes)(npes);
  sct_call_depth--;
  started();
}

SCT_WRAP_SHMEM(void, shmem_finalize, (void)) {
  if (owner) ending();
  sct_call_depth++;
  SCT_NEXT(shmem_finalize)();
  sct_call_depth--;
}

SCT_WRAP_SHMEM(void, shmem_global_exit, (int status)) {
  owner = 0;
  SCT_NEXT(shmem_global_exit)(status);
}
