/* The one interface between libsct-intercept and libsct. It is not installed, and both sides must
 * come from the same release.
 *
 * libsct-intercept reaches the library only through this table. That lets it serve a libsct that
 * is linked statically into the program: each copy of libsct calls sct_intercept_attach(), if that
 * symbol exists, from a constructor, and the program's own copy does so last. */
#ifndef SCT_HOOKS_HOOKS_H
#define SCT_HOOKS_HOOKS_H

#include "hooks/gpu.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SCT_HOOKS_VERSION 6
#define SCT_EXPORT __attribute__((visibility("default")))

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

/* The OpenMP runtime's queries, for when libsct's weak references came up empty. */
struct sct_openmp_queries {
  int (*level)(void);
  int (*thread_number)(void);
  int (*ancestor_number)(int level);
  int (*max_threads)(void);
};

/* An outermost parallel region. The caller keeps it from region_fork to region_join. */
struct sct_parallel_region {
  void *timer, *opener;
  uint64_t forked;
  int number;
};

/* What a worker does in a team that is not measured, but only sampled. */
enum sct_assistant { SCT_NO_ASSISTANT, SCT_ASSISTING, SCT_IDLE_ASSISTANT };

/* Which ranks make the report of sct run together, as the roll call after MPI_Init found. */
struct sct_attendance {
  enum {
    SCT_NO_ROLL_CALL, /* the start of MPI was not seen, if there was one */
    SCT_ALL_RANKS,
    SCT_SOME_RANKS,
    SCT_UNKNOWN_RANKS,    /* the ranks had no way to ask */
    SCT_MISSED_ROLL_CALL, /* the others went on without this rank */
  } kind;
  int comm; /* of SCT_SOME_RANKS: the Fortran handle of a private communicator, in world order */
};

/* Where the messages and the summary of sct run go. A signal handler may write to it. */
struct sct_message_stream {
  void (*write)(const char *bytes, size_t size);
  bool is_terminal;
};

struct sct_hooks {
  int version;

  /* Starts the timer "(program)" on the calling thread, and with it the recording of all below.
   * A second call starts it afresh: make one at the end of MPI_Init, with `in_mpi`. With
   * `wrapped` (sct run), sct_finalize keeps the measurements for program_report. False under
   * SCT_ENABLE=0. */
  bool (*program_begin)(bool wrapped, bool in_mpi);
  /* Follows that second call, which leaves "(program)" running if the program has used a timer. The
   * `seconds` that MPI took to start then count as a call of `type`, unless that is NULL. `age` is
   * the seconds since the process, or the script around it, was started. */
  void (*program_started)(const struct sct_operation_type *type, const void *caller, double seconds,
                          double age);
  /* Stops "(program)". Call it at the start of MPI_Finalize. */
  void (*program_end)(void);
  /* The report of sct run, collective over the ranks that attend: the summary on stderr,
   * and unless `file` is NULL the format that its extension names, or else JSON. */
  void (*program_report)(const char *file, struct sct_attendance attendance);
  /* `stream` is static, and takes the place of stderr. Call it before program_begin. */
  void (*use_message_stream)(const struct sct_message_stream *stream);
  /* What timers measure between these two comes too late for that report, and gets a message. */
  void (*begin_late_timers)(void);
  void (*name_late_timers)(void);
  /* The process is a rank of its launcher's job, even if it never calls MPI_Init. */
  void (*mpi_session_opened)(void);
  /* Whether the program has made timers in this copy of libsct, which detach would destroy. */
  bool (*has_timers)(void);
  /* Frees this copy of libsct, because another one has attached. */
  void (*detach)(void);
  /* Says why some of the program's MPI or OpenMP cannot be seen, which voids the efficiencies.
   * `why` is static, and says what to do about it. */
  void (*unobserved)(const char *why);
  void (*use_openmp)(const struct sct_openmp_queries *queries);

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

  /* The number of a metric: a row of the table in profile/metrics.c, for which `unit` and `label`
   * may be NULL, or else a new row that is summed. -1, after a warning, if there is no room. */
  int (*metric)(const char *name, const char *unit, const char *label);
  /* Adds to a metric in the timers that are open on the calling thread. */
  void (*count)(int metric, double amount);
  /* For work that ends later, as on a device. open_timer names the innermost timer of the calling
   * thread, until sct_finalize. Any thread may then book an amount on it and the timers around it.
   */
  const void *(*open_timer)(void);
  void (*book)(const void *timer, int metric, double amount);

  /* File I/O, which leaves the thread's state alone. All are safe in a signal handler. io_clock is
   * in ticks, and leaves out pauses and the I/O that the thread has booked, so a call within a call
   * counts once. It is 0 where I/O does not count. io_begins reads it for a call that is known to
   * be on a file, and tells the rank's other threads so until io_done, which ignores amounts below
   * 0. */
  uint64_t (*io_clock)(void);
  uint64_t (*io_begins)(void);
  void (*io_done)(int64_t ticks, int64_t bytes_read, int64_t bytes_written);

  /* Ranges that the program marks for another tool. They become timers that take no handle, and do
   * not come between the program's own. range_named is -1 if memory ran out; range_end ignores a
   * range that is not open on the calling thread. */
  int (*range_named)(const char *name);
  void (*range_begin)(int range);
  void (*range_end)(int range);
  /* Leaves a range out of reports, as its time cannot be told. */
  void (*range_lost)(int range);

  /* The ideal network. ideal_wanted is this rank's SCT_IDEAL_NETWORK. ideal_begin sets the clock
   * to 0 and turns it on; it then advances outside SCT_STATE_MPI. The clock is the main thread's:
   * ideal_now (seconds) and ideal_catch_up (to at least `seconds`) are for use in that state,
   * and from any other thread they void it, as ideal_lost does. `why` is static. */
  bool (*ideal_wanted)(void);
  void (*ideal_begin)(void);
  double (*ideal_now)(void);
  void (*ideal_catch_up)(double seconds);
  void (*ideal_lost)(const char *why);

  /* Outermost parallel regions only. The opening thread calls region_fork and region_join. Every
   * thread of the team, the opener too, brackets its implicit task with work_begin(region, true)
   * and work_end, which must come before the closing barrier; a task that it runs in that barrier
   * goes between work_begin(region, false) and work_end. `code` is an address that stands for the
   * region, or NULL. */
  void (*region_fork)(struct sct_parallel_region *region, const void *code);
  void (*region_join)(const struct sct_parallel_region *region, int threads);
  void (*work_begin)(const struct sct_parallel_region *region, bool first);
  void (*work_end)(void);

  /* Adds the events of the calling thread, which is not OpenMP's, to "(program)" when it ends. One
   * that `works_with_caller` is in a library's pool, and has work only while the library's caller
   * has. */
  void (*thread_begin)(bool works_with_caller);

  /* For teams that are not measured, as nested ones. sampled_timer is where a sample of the calling
   * thread would go. A worker passes assist what that gave the thread that opened the region. */
  const void *(*sampled_timer)(void);
  void (*assist)(const void *timer, enum sct_assistant role);

  /* As sct_pause and sct_resume. */
  void (*set_paused)(bool paused);

  const struct sct_gpu_hooks *gpu;
  /* False under SCT_GPU=0 or SCT_ENABLE=0. It may be asked before libsct has started. */
  bool (*gpu_allowed)(void);
};

/* Defined by libsct. */
SCT_EXPORT const struct sct_hooks *sct_hooks(void);
/* Defined by libsct-intercept. It may be called more than once with one table, and before
 * libsct-intercept's own constructors have run. */
SCT_EXPORT void sct_intercept_attach(const struct sct_hooks *hooks);

#endif
