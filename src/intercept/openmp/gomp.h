/* The entry points of GCC's libgomp that libsct-intercept wraps, and the runtime behind them. */
#ifndef SCT_INTERCEPT_OPENMP_GOMP_H
#define SCT_INTERCEPT_OPENMP_GOMP_H

#include "intercept/openmp/team.h"

typedef void sct_gomp_body(void *data);
typedef void sct_gomp_copier(void *to, void *from);
typedef unsigned long long sct_gomp_ull;

/* In the two tables, a row is: name, parameters, arguments, and for waits the activity. */
#define SCT_GOMP_LOOP(X, schedule)                                                                 \
  X(GOMP_parallel_loop_##schedule,                                                                 \
    (sct_gomp_body * body, void *data, unsigned threads, long start, long end, long step,          \
     long chunk, unsigned flags),                                                                  \
    (body, data, threads, start, end, step, chunk, flags))
#define SCT_GOMP_RUNTIME_LOOP(X, schedule)                                                         \
  X(GOMP_parallel_loop_##schedule,                                                                 \
    (sct_gomp_body * body, void *data, unsigned threads, long start, long end, long step,          \
     unsigned flags),                                                                              \
    (body, data, threads, start, end, step, flags))

#define SCT_GOMP_REGIONS(X)                                                                        \
  X(GOMP_parallel, (sct_gomp_body * body, void *data, unsigned threads, unsigned flags),           \
    (body, data, threads, flags))                                                                  \
  X(GOMP_parallel_sections,                                                                        \
    (sct_gomp_body * body, void *data, unsigned threads, unsigned count, unsigned flags),          \
    (body, data, threads, count, flags))                                                           \
  SCT_GOMP_LOOP(X, static)                                                                         \
  SCT_GOMP_LOOP(X, dynamic)                                                                        \
  SCT_GOMP_LOOP(X, guided)                                                                         \
  SCT_GOMP_LOOP(X, nonmonotonic_dynamic)                                                           \
  SCT_GOMP_LOOP(X, nonmonotonic_guided)                                                            \
  SCT_GOMP_RUNTIME_LOOP(X, runtime)                                                                \
  SCT_GOMP_RUNTIME_LOOP(X, nonmonotonic_runtime)                                                   \
  SCT_GOMP_RUNTIME_LOOP(X, maybe_nonmonotonic_runtime)

/* A thread gets its next chunk of an ordered loop only when its turn has come. */
#define SCT_GOMP_ORDERED(X, schedule)                                                              \
  X(bool, GOMP_loop_ordered_##schedule##_next, (long *start, long *end), (start, end),             \
    SCT_LOCKED_OUT)                                                                                \
  X(bool, GOMP_loop_ull_ordered_##schedule##_next, (sct_gomp_ull * start, sct_gomp_ull * end),     \
    (start, end), SCT_LOCKED_OUT)

/* Rows start with the type of the result. */
#define SCT_GOMP_WAITS(X)                                                                          \
  X(void, GOMP_barrier, (void), (), SCT_WAITING)                                                   \
  X(bool, GOMP_barrier_cancel, (void), (), SCT_WAITING)                                            \
  X(void, GOMP_loop_end, (void), (), SCT_WAITING)                                                  \
  X(bool, GOMP_loop_end_cancel, (void), (), SCT_WAITING)                                           \
  X(void, GOMP_sections_end, (void), (), SCT_WAITING)                                              \
  X(bool, GOMP_sections_end_cancel, (void), (), SCT_WAITING)                                       \
  X(void *, GOMP_single_copy_start, (void), (), SCT_WAITING)                                       \
  X(void, GOMP_single_copy_end, (void *data), (data), SCT_WAITING)                                 \
  X(void, GOMP_workshare_task_reduction_unregister, (bool cancelled), (cancelled), SCT_WAITING)    \
  X(void, GOMP_taskwait, (void), (), SCT_WAITING)                                                  \
  X(void, GOMP_taskwait_depend, (void **depend), (depend), SCT_WAITING)                            \
  X(void, GOMP_taskgroup_end, (void), (), SCT_WAITING)                                             \
  X(void, GOMP_critical_start, (void), (), SCT_LOCKED_OUT)                                         \
  X(void, GOMP_critical_name_start, (void **name), (name), SCT_LOCKED_OUT)                         \
  X(void, GOMP_atomic_start, (void), (), SCT_LOCKED_OUT)                                           \
  X(void, GOMP_ordered_start, (void), (), SCT_LOCKED_OUT)                                          \
  SCT_GOMP_ORDERED(X, static)                                                                      \
  SCT_GOMP_ORDERED(X, dynamic)                                                                     \
  SCT_GOMP_ORDERED(X, guided)                                                                      \
  SCT_GOMP_ORDERED(X, runtime)

#define SCT_GOMP_TASKLOOP(X, name, index)                                                          \
  X(void, name,                                                                                    \
    (sct_gomp_body * body, void *data, sct_gomp_copier *copy, long size, long alignment,           \
     unsigned flags, unsigned long tasks, int priority, index start, index end, index step), )

#define SCT_GOMP_OTHERS(X)                                                                         \
  X(unsigned, GOMP_parallel_reductions,                                                            \
    (sct_gomp_body * body, void *data, unsigned threads, unsigned flags), )                        \
  X(void, GOMP_parallel_end, (void), )                                                             \
  X(void, GOMP_task,                                                                               \
    (sct_gomp_body * body, void *data, sct_gomp_copier *copy, long size, long alignment,           \
     bool deferrable, unsigned flags, void **depend, int priority, void *detach), )                \
  SCT_GOMP_TASKLOOP(X, GOMP_taskloop, long)                                                        \
  SCT_GOMP_TASKLOOP(X, GOMP_taskloop_ull, sct_gomp_ull)                                            \
  X(void, omp_set_lock, (void *lock), )                                                            \
  X(void, omp_set_lock_, (void *lock), )                                                           \
  X(void, omp_set_nest_lock, (void *lock), )                                                       \
  X(void, omp_set_nest_lock_, (void *lock), )

/* Applies SCT_GOMP_ENTRY(result, name, parameters, ...), as defined there, to every function. */
#define SCT_GOMP_REGION_ENTRY(...) SCT_GOMP_ENTRY(void, __VA_ARGS__)
#define SCT_GOMP_ENTRIES                                                                           \
  SCT_GOMP_REGIONS(SCT_GOMP_REGION_ENTRY)                                                          \
  SCT_GOMP_WAITS(SCT_GOMP_ENTRY) SCT_GOMP_OTHERS(SCT_GOMP_ENTRY)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations. */
#define SCT_GOMP_ENTRY(result, name, parameters, ...) SCT_EXPORT result name parameters;
SCT_GOMP_ENTRIES
#undef SCT_GOMP_ENTRY

struct sct_gomp {
  bool has_ompt; /* LLVM's runtime also has these entry points, and reports them itself */
  struct sct_openmp_queries queries;
  int (*team_size)(void);
#define SCT_GOMP_ENTRY(result, name, parameters, ...) result(*name) parameters;
  SCT_GOMP_ENTRIES
#undef SCT_GOMP_ENTRY
};
/* NOLINTEND(bugprone-macro-parentheses) */

/* The runtime that `code` would call without our wrappers. A process can have several: Python
 * packages, for one, each bring a copy. */
const struct sct_gomp *sct_gomp_for(const void *code);

/* The runtime of the calling thread's team, or NULL. */
extern _Thread_local const struct sct_gomp *sct_gomp_current SCT_HIDDEN SCT_TLS_MODEL;

#define SCT_GOMP_OF_CALLER                                                                         \
  (sct_gomp_current ? sct_gomp_current : sct_gomp_for(__builtin_return_address(0)))

#endif
