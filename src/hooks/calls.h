/* The part of struct sct_hooks for calls that communicate or work on files. */
#ifndef SCT_HOOKS_CALLS_H
#define SCT_HOOKS_CALLS_H

#include "hooks/log.h"

enum sct_thread_state {
  SCT_STATE_USEFUL,
  SCT_STATE_MPI,      /* or OpenSHMEM */
  SCT_STATE_WAITING,  /* at an OpenMP barrier, or for tasks */
  SCT_STATE_OVERHEAD, /* for a critical or ordered section, or a lock */
  SCT_STATE_GPU,      /* waiting for a device */
};

/* Static storage, one per wrapped function: its address is its identity. The roles are
 * "point2point", "wait" (waits, tests and probes), "barrier", "one2all", "all2one", "all2all",
 * "other collective", "rma", "atomic", "file io" and "function" (all else). */
struct sct_operation_type {
  const char *name, *role;
  const char *runtime;            /* "mpi" or "shmem": Cube's word for it */
  enum sct_thread_state activity; /* of the thread during a call */
};

struct sct_file_caller {
  const void *address; /* to which the call returns */
  bool formats;        /* it is of the families of printf and scanf */
};

struct sct_call_hooks {
  /* Moves the calling thread to `state` and returns the one to go back to. One clock read. */
  enum sct_thread_state (*enter)(enum sct_thread_state state);
  /* Follows enter(type->activity). Like enter(previous), and books the time since the last enter as
   * a call of `type` under the innermost open timer. `peers` is the size of its communicator, or 0.
   * `caller` is the address in the program to which the call returns. */
  void (*leave_call)(enum sct_thread_state previous, const struct sct_operation_type *type,
                     uint64_t bytes, int peers, const void *caller);

  /* enter(SCT_STATE_MPI) for a test or probe that does not block. With `after_miss` the thread's
   * last one found nothing, and what it has slept since then counts as time in MPI. */
  enum sct_thread_state (*enter_poll)(bool after_miss);
  /* Before leave_call, if a poll after a miss has found something. */
  void (*poll_succeeds)(void);
  /* These go around the part of an MPI call that works on a file, which is then I/O as well. */
  uint64_t (*file_call_begin)(void);
  void (*file_call_end)(uint64_t began, uint64_t bytes_read, uint64_t bytes_written);
  /* The ranks that this one keeps communicating with, as struct sct_process has them. */
  void (*community)(int lowest, int size);

  /* File I/O, which leaves the thread's state alone. All are safe in a signal handler. io_clock is
   * in ticks, and leaves out pauses and the I/O that the thread has booked, so a call within a call
   * counts once. It is 0 where I/O does not count. io_begins reads it for a call that is known to
   * be on a file, and tells the rank's other threads so until io_done, which ignores amounts below
   * 0. */
  uint64_t (*io_clock)(void);
  uint64_t (*io_begins)(void);
  void (*io_done)(int64_t ticks, int64_t bytes_read, int64_t bytes_written,
                  struct sct_file_caller caller);
  /* For a call that only copied so few bytes to or from a buffer that it was not timed. */
  void (*io_copied)(int64_t bytes_read, int64_t bytes_written);

  /* Starts the log of the calling thread, at the end of MPI_Init. NULL if none is wanted. The
   * result stays valid for good. */
  struct sct_shared_log *(*log_begin)(int world_size);
};

#endif
