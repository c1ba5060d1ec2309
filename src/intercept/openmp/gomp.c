/* Wraps libgomp's parallel regions, and the calls in which a thread waits. */
#include "intercept/openmp/gomp.h"

#include <stdatomic.h>

/* What the threads of a team get in place of the program's data: one cache line. */
struct team {
  _Alignas(64) void *reductions; /* GOMP_parallel_reductions reads the first word of the data */
  sct_gomp_body *body;
  void *data;
  const struct sct_gomp *runtime;
  struct sct_parallel_region region;
};

/* What the opening thread keeps. It reads only its `own` copy of the team, since a worker that
 * reads the shared one may take that line out of the opener's cache. */
struct opening {
  struct team shared, own;
  const struct sct_gomp *outer_runtime;
  struct sct_member outer;
  bool nested, measured, uses_main_team;
};

/* Fetching a line from another core is most of what a region costs. The main thread's team has a
 * fixed place, so that its workers can be given the program's data, and fetch both at once. */
static struct {
  _Alignas(128) struct team shared;
  _Alignas(128) atomic_bool is_taken;
} main_team;

static _Thread_local struct {
  const struct team *shared, *own;
  int team_size; /* only the opener asks for it, which would cost each worker a cache miss */
} opened SCT_TLS_MODEL;

static inline void run_outermost(const struct team *team, bool measured) {
  bool is_opener = team == opened.shared;
  if (is_opener) team = opened.own;
  sct_gomp_current = team->runtime;
  sct_team_enter(measured ? &team->region : NULL, is_opener);
  team->body(team->data);
  if (is_opener) opened.team_size = team->runtime->team_size();
  sct_team_switch(SCT_FINISHED);
}

static void run_measured(void *team) { run_outermost(team, true); }
static void run_unmeasured(void *team) { run_outermost(team, false); }

static void run_main_team(void *programs_data) {
  __builtin_prefetch(programs_data);
  run_outermost(&main_team.shared, true);
}

/* Of a nested team only the opener is measured, as a member of the outermost one. */
static void run_nested(void *argument) {
  const struct team *team = argument;
  sct_gomp_current = team->runtime;
  team->body(team->data);
  sct_team_switch(SCT_WAITING);
}

/* Its other threads are sampled. */
static void run_nested_and_sampled(void *argument) {
  const struct team *team = argument;
  if (team->runtime->queries.thread_number() > 0) sct_team_assist(team->region.timer);
  run_nested(argument);
}

/* Returns the runtime to call, with `*body` and `*data` as they are to be passed to it. */
SCT_ALWAYS_INLINE const struct sct_gomp *open_region(struct opening *opening, sct_gomp_body **body,
                                                     void **data) {
  struct team *team = &opening->own;
  const struct sct_gomp *runtime = sct_gomp_for((const void *)*body);
  *team = (struct team){.body = *body, .data = *data, .runtime = runtime};
  opening->outer_runtime = sct_gomp_current;
  opening->outer = sct_member;
  if (runtime->has_ompt) {
    sct_outlined = (const void *)*body;
    return runtime;
  }
  opening->nested = runtime->queries.level() > 0;
  opening->measured = !opening->nested && sct_team_measurable();
  *body = opening->nested ? run_nested : opening->measured ? run_measured : run_unmeasured;
  struct sct_region_call call = {.returns_to = NULL};
  sct_note_position(&call.position);
  if (opening->measured) sct_team_fork(&team->region, (const void *)team->body, &call);
  if (opening->nested && sct_team_can_assist()) {
    team->region.timer = (void *)sct_core->threads.sampled_timer();
    *body = run_nested_and_sampled;
  }
  opening->uses_main_team =
      team->region.opener && !atomic_load_explicit(&main_team.is_taken, memory_order_acquire);
  struct team *shared = opening->uses_main_team ? &main_team.shared : &opening->shared;
  if (opening->uses_main_team) {
    atomic_store_explicit(&main_team.is_taken, true, memory_order_relaxed);
    *body = run_main_team;
  } else {
    *data = shared;
  }
  if (!opening->nested) opened.shared = shared, opened.own = team;
  *shared = *team;
  return runtime;
}

static inline void close_region(const struct opening *opening) {
  const struct team *team = &opening->own;
  if (team->runtime->has_ompt) return;
  sct_gomp_current = opening->outer_runtime;
  if (opening->uses_main_team) {
    opened.shared = NULL;
    atomic_store_explicit(&main_team.is_taken, false, memory_order_release);
  }
  if (opening->nested)
    sct_team_switch(opening->outer.activity);
  else
    sct_member = opening->outer;
  if (opening->measured) sct_core->threads.region_join(&team->region, opened.team_size);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations. */
#define WRAP_REGION(name, parameters, arguments)                                                   \
  void name parameters {                                                                           \
    struct opening opening;                                                                        \
    const struct sct_gomp *runtime = open_region(&opening, &body, &data);                          \
    runtime->name arguments;                                                                       \
    close_region(&opening);                                                                        \
  }
SCT_GOMP_REGIONS(WRAP_REGION)

static void resume(const enum sct_team_activity *activity) { sct_team_switch(*activity); }

/* The cleanup lets one form serve functions with and without a result. */
#define WRAP_WAIT(result, name, parameters, arguments, activity)                                   \
  result name parameters {                                                                         \
    const struct sct_gomp *runtime = SCT_GOMP_OF_CALLER;                                           \
    if (runtime->has_ompt) return runtime->name arguments;                                         \
    __attribute__((cleanup(resume), unused)) enum sct_team_activity before =                       \
        sct_team_switch(activity);                                                                 \
    return runtime->name arguments;                                                                \
  }
SCT_GOMP_WAITS(WRAP_WAIT)

/* These serve LLVM's runtime too, whose OMPT events do not tell a wait from omp_test_lock. */
#define WRAP_LOCK(name)                                                                            \
  void name(void *lock) {                                                                          \
    const struct sct_gomp *runtime = SCT_GOMP_OF_CALLER;                                           \
    enum sct_team_activity before = sct_team_switch(SCT_LOCKED_OUT);                               \
    runtime->name(lock);                                                                           \
    sct_team_switch(before);                                                                       \
  }
WRAP_LOCK(omp_set_lock)
WRAP_LOCK(omp_set_lock_)
WRAP_LOCK(omp_set_nest_lock)
WRAP_LOCK(omp_set_nest_lock_)
/* NOLINTEND(bugprone-macro-parentheses) */

unsigned GOMP_parallel_reductions(sct_gomp_body *body, void *data, unsigned threads,
                                  unsigned flags) {
  struct opening opening;
  void *reductions = *(void **)data;
  const struct sct_gomp *runtime = open_region(&opening, &body, &data);
  opening.shared.reductions = reductions;
  unsigned size = runtime->GOMP_parallel_reductions(body, data, threads, flags);
  close_region(&opening);
  return size;
}

/* Before 4.9, GCC opened a region with one call and closed it with this one. */
void GOMP_parallel_end(void) {
  const struct sct_gomp *runtime = SCT_GOMP_OF_CALLER;
  runtime->GOMP_parallel_end();
  static _Thread_local bool said;
  if (said || !sct_core || runtime->has_ompt) return;
  said = true;
  sct_core->program.unobserved("some OpenMP code was compiled by a GCC older than 4.9; rebuild it");
}
