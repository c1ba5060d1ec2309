/* Wraps the calls in which a thread waits at `ordered depend(sink)`. OMPT has no event for the
 * start of that wait, so LLVM's runtime needs a wrapper too. */
#include "base/clocks.h"
#include "base/symbols.h"
#include "intercept/openmp/team.h"
#include "intercept/process/connection.h"
#include "intercept/process/scope.h"

#include <stdarg.h>

/* Timing a wait takes about 100 ns. A loop that waits for each element would run five times as
 * long, so the wrappers give up where they cost over 5%. */
enum { BATCH_WAITS = 50000 };
static const double LEAST_BATCH_SECONDS = 0.1;

static _Thread_local struct {
  unsigned waits;
  double began;
} batch SCT_TLS_MODEL;

static void give_up(struct sct_gate *gate) {
  void *wrapper = gate->wrapper;
  atomic_compare_exchange_strong(&gate->target, &wrapper, gate->next);
  int (*team_size)(void) = sct_object_address(sct_object_at(gate->next), "omp_get_num_threads");
  if (sct_core && sct_member.region && team_size && team_size() > 1)
    sct_core->program.unobserved(
        "threads wait at 'ordered depend' too often for those waits to be timed");
}

static enum sct_team_activity begin_waiting(struct sct_gate *gate) {
  if (batch.waits++ % BATCH_WAITS == 0) {
    SCT_KEEP_ERRNO;
    double now = sct_seconds_on(CLOCK_BOOTTIME);
    if (batch.waits > 1 && now - batch.began < LEAST_BATCH_SECONDS) give_up(gate);
    batch.began = now;
  }
  return sct_team_switch(SCT_LOCKED_OUT);
}

/* A program that waits here also posts, which is not wrapped, so the runtime is linked. */
static void *choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  static const struct sct_optional_library runtime = {NULL, NULL};
  return sct_scope_choose(gate, caller, &runtime);
}

SCT_GATE(choose, void, __kmpc_doacross_wait, (void *place, int thread, const int64_t *indices)) {
  enum sct_team_activity before = begin_waiting(&sct_gate___kmpc_doacross_wait);
  SCT_NEXT(__kmpc_doacross_wait)(place, thread, indices);
  sct_team_switch(before);
}

/* libgomp takes one index for each loop of the nest, and only it knows how many those are. C cannot
 * pass "..." on, so it gets 32 more, which is twice the dimensions of any Fortran array. Those that
 * the caller has not passed are from its stack, and are never looked at. */
enum { FURTHER_INDICES = 32 };
#define FOUR(at) more[at], more[(at) + 1], more[(at) + 2], more[(at) + 3]
#define FURTHER FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations. */
#define WRAP_LIBGOMP(name, index)                                                                  \
  __attribute__((no_sanitize_address)) SCT_GATE(choose, void, name, (index first, ...)) {          \
    index more[FURTHER_INDICES];                                                                   \
    va_list list;                                                                                  \
    va_start(list, first);                                                                         \
    for (int i = 0; i < FURTHER_INDICES; i++) more[i] = va_arg(list, index);                       \
    va_end(list);                                                                                  \
    enum sct_team_activity before = begin_waiting(&sct_gate_##name);                               \
    SCT_NEXT(name)(first, FURTHER);                                                                \
    sct_team_switch(before);                                                                       \
  }
WRAP_LIBGOMP(GOMP_doacross_wait, long)
WRAP_LIBGOMP(GOMP_doacross_ull_wait, unsigned long long)
/* NOLINTEND(bugprone-macro-parentheses) */
