/* libsct: region timers for C and Fortran programs with MPI and OpenMP.
 *
 * Any thread may call any function at any time, except that sct_finalize must not overlap other
 * calls. No function ends the program: a mistake gets a warning on stderr and the call is ignored,
 * unless SCT_STRICT=1. Strings are copied. The man page sct-environment(7) lists the variables. */
#ifndef SCT_H
#define SCT_H

#include "sct_config.h"

/* ---- What SCT 1.0's header brings along, and its users lean on ---- */
#include <stdio.h>

#if SCT_WITH_MPI
/* MPI's C++ bindings would need a library that the C flags do not name. */
#if defined(__cplusplus) && !defined(OMPI_SKIP_MPICXX)
#define OMPI_SKIP_MPICXX 1
#endif
#if defined(__cplusplus) && !defined(MPICH_SKIP_MPICXX)
#define MPICH_SKIP_MPICXX 1
#endif
#include <mpi.h>
#if !defined(SCT_NO_LEGACY_NAMES) && !defined(HAVE_MPI)
#define HAVE_MPI 1
#endif
typedef MPI_Comm sct_comm_type;
typedef MPI_Datatype sct_datatype;
#define SCT_COMM_WORLD MPI_COMM_WORLD
#define SCT_COMM_NULL MPI_COMM_NULL
#else
typedef int sct_comm_type;
typedef int sct_datatype;
#define SCT_COMM_WORLD 0
#define SCT_COMM_NULL 0
#endif

#if defined(_OPENMP)
#include <omp.h>
#elif !defined(SCT_NO_LEGACY_NAMES) && !defined(_OMP_H) && !defined(__OMP_H)
static inline int omp_in_parallel(void) { return 0; }
static inline int omp_get_thread_num(void) { return 0; }
static inline int omp_get_max_threads(void) { return 1; }
#endif
/* ---- End of that block ---- */

/* For the timer, proc_choice and thread_choice of a report. */
#define SCT_SELECT_ALL (-1)
#define SCT_REDUCE_ALL (-2)
/* For any choice: take it from the environment. */
#define SCT_GETENV (-255)
#define SCT_GET_ENV SCT_GETENV

/* For sp_merging: how time outside (serial) and inside OpenMP regions (parallel) is shown. */
#define SCT_SP_MERGE_SIMPLE 1 /* serial time is added to thread 0 */
#define SCT_SP_SERIAL_ONLY 2
#define SCT_SP_PARALLEL_ONLY 4
#define SCT_SP_SELECT_ALL 8 /* both, apart */

/* For sct_set_callstats. */
#define SCT_WITHOUT_CALLSTATS 0
#define SCT_WITH_CALLSTATS 1
#define SCT_DEFAULT_CALLSTATS 2

/* Saves a jump on each call into the shared library. */
#if defined(__has_attribute)
#if __has_attribute(noplt)
#define SCT_DIRECT_ __attribute__((noplt))
#endif
#endif
#ifndef SCT_DIRECT_
#define SCT_DIRECT_
#endif

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Names the default context (NULL: "default context") and gives the communicator of its reports
 * (0 or SCT_COMM_NULL: no MPI). Returns the room for timers; timer_max is only a hint. While MPI
 * is up, a communicator other than MPI_COMM_WORLD is duplicated, which is collective over it, and
 * may then be freed. A second call does nothing. */
int sct_init(int timer_max, const char *context_name, sct_comm_type comm);
/* Frees everything. sct_init starts afresh. */
void sct_finalize(void);

/* Handles count up from 0; -1 if the timer was refused. Initialises on SCT_COMM_WORLD if need be.
 */
int sct_new_timer(const char *name);
/* The timer of that name, which is created if there is none. Finding it takes no lock. */
SCT_DIRECT_ int sct_timer(const char *name);
/* These three act in every context and thread. A running timer that is reset keeps running. */
void sct_del_timer(int timer);
void sct_reset_timer(int timer);
void sct_reset_all(void);

/* For the calling thread. Of recursive starts, the outermost interval counts, as one call. */
SCT_DIRECT_ void sct_start(int timer);
SCT_DIRECT_ void sct_stop(int timer);
void sct_stop_all(void);

/* Nothing is measured in this process between the two, not even by timers that are running. Timers
 * may be started and stopped meanwhile. Pauses do not nest: a second call does nothing. */
void sct_pause(void);
void sct_resume(void);
int sct_active(int timer);

/* For the caller's context, thread and phase. */
double sct_val(int timer);     /* seconds so far, a running interval included */
double sct_last_dt(int timer); /* seconds of the last finished interval */
/* The sum of an event or counter, or its rate under SCT_EVENTCOUNTERS=2; 0 if not recorded. */
double sct_event(int timer, const char *event);
/* The smallest step of the clock, in seconds. */
double sct_resolution(void);

/* A counter of the program's own, such as flops or bytes. The same name gives the same handle;
 * -1 if it was refused. sct_count adds to every timer that is open on the calling thread, or
 * around its parallel region. */
int sct_new_counter(const char *name);
void sct_count(int counter, double amount);

/* Adds to how far the run has come, for its throughput: once per step, from one thread, as in
 * sct_progress(dt, "s") or sct_progress(1, "steps"). It is not summed over ranks. */
void sct_progress(double amount, const char *unit);

/* A context is a separate set of values for the same timers, reduced over its own communicator,
 * which is duplicated as in sct_init. The default context is 0. Contexts stack, process-wide. */
int sct_new_context(const char *name, sct_comm_type comm);
int sct_new_global_context(const char *name);
void sct_context_start(int context);
void sct_context_stop(int context);

/* These override SCT_CALLSTATS, SCT_EVENTCOUNTERS and SCT_NESTEDTIMERS. Any value but 0 means on;
 * for events, 2 means rates. */
void sct_set_callstats(int value);
void sct_set_eventcounters(int value);
void sct_set_nestedtimers(int value);

/* Facts about the run, which are stored with its profile. A key keeps its last value. */
void sct_add_report_attribute_int(const char *key, int value);
void sct_add_report_attribute_long(const char *key, long value);
void sct_add_report_attribute_float(const char *key, float value);
void sct_add_report_attribute_double(const char *key, double value);
void sct_add_report_attribute_string(const char *key, const char *value);

/* Writes the formats of SCT_OUT. Collective over the communicator of each context; the root's
 * choices apply. Running timers are included, and keep running. */
void sct_report(int proc_choice, int thread_choice, int sp_merging);
/* The same for one timer, or SCT_SELECT_ALL. */
void sct_single_report(int timer, int proc_choice, int thread_choice, int sp_merging);
/* The classic text, to the root's `stream`, which stays open. */
void sct_stream_report(FILE *stream, int timer, int proc_choice, int thread_choice, int sp_merging);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

/* sct_add_report_attribute(key, value) picks the function by the value's type, from C11 on. */
/* clang-format off */
#define sct_add_report_attribute(key, value)                                                       \
  _Generic((value),                                                                                \
           float: sct_add_report_attribute_float,                                                  \
           double: sct_add_report_attribute_double,                                                \
           long double: sct_add_report_attribute_double,                                           \
           char *: sct_add_report_attribute_string,                                                \
           const char *: sct_add_report_attribute_string,                                          \
           unsigned: sct_add_report_attribute_long,                                                \
           long: sct_add_report_attribute_long,                                                    \
           unsigned long: sct_add_report_attribute_long,                                           \
           long long: sct_add_report_attribute_long,                                               \
           unsigned long long: sct_add_report_attribute_long,                                      \
           default: sct_add_report_attribute_int)(key, value)
/* clang-format on */

/* SCT_SCOPE("name"); times from here to the end of the block, however it is left. It needs the
 * cleanup attribute, which GCC, Clang and the compilers built on them have in C and C++. */
#define SCT_SCOPE(name) SCT_SCOPE_NUMBERED_(name, __COUNTER__)
#define SCT_SCOPE_NUMBERED_(name, number) SCT_SCOPE_DECLARED_(name, number)
#define SCT_SCOPE_DECLARED_(name, number)                                                          \
  __attribute__((cleanup(sct_scope_end_), unused)) const int sct_scope_##number =                  \
      sct_scope_begin_(name)

static inline int sct_scope_begin_(const char *name) {
  int timer = sct_timer(name);
  sct_start(timer);
  return timer;
}

static inline void sct_scope_end_(const int *timer) { sct_stop(*timer); }

#endif
