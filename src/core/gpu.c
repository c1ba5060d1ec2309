#include "core/gpu.h"

#include "base/guard.h"
#include "core/gpu_ledger.h"
#include "core/state_change.h"
#include "core/totals.h"
#include "sources/clock.h"

/* The last submissions of all threads. Drivers queue about a thousand, and buffer a few thousand
 * records, so one is long done with when it is overwritten. */
enum { SUBMISSIONS = 1 << 16 };
static struct submissions {
  _Atomic uint64_t count;
  _Atomic uint32_t ids[SUBMISSIONS];
  struct {
    _Atomic(const struct sct_slot *) slot;
    _Atomic uint64_t at;
  } entries[SUBMISSIONS];
} * _Atomic submissions;

static _Atomic(void (*)(void)) backend_flush;
static _Atomic(const char *) obstacle;

bool sct_gpu_is_measured(void) { return backend_flush; }
const char *sct_gpu_obstacle(void) { return obstacle; }

static void begin(void (*flush)(void)) {
  if (!submissions) submissions = calloc(1, sizeof *submissions);
  obstacle = submissions ? NULL : "memory ran out";
  if (!submissions) return;
  backend_flush = flush;
  sct_registry.keeps_recent_calls = true;
}

static void step_aside(const char *why) {
  backend_flush = NULL;
  obstacle = why;
}

static void submit(uint32_t id) {
  struct sct_thread *self = backend_flush ? sct_active_thread() : NULL;
  if (!self) return;
  struct submissions *all = submissions;
  uint64_t at = atomic_fetch_add_explicit(&all->count, 1, memory_order_relaxed) % SUBMISSIONS;
  SCT_STORE(all->entries[at].slot, sct_thread_innermost(self));
  SCT_STORE(all->entries[at].at, sct_is_paused() ? 0 : sct_now());
  SCT_RELEASE(all->ids[at], id);
}

/* Records come nearly in the order of submission, so it looks outwards from the last one found. */
static bool find(uint32_t id, struct sct_submission *found) {
  static uint64_t last;
  const struct submissions *all = submissions;
  uint64_t count = all->count, filled = count < SUBMISSIONS ? count : SUBMISSIONS;
  for (uint64_t step = 0; step < filled; step++) {
    uint64_t at = (last + (step % 2 ? (step + 1) / 2 : filled - step / 2)) % filled;
    if (SCT_ACQUIRE(all->ids[at]) != id) continue;
    *found =
        (struct sct_submission){SCT_LOAD(all->entries[at].slot), SCT_LOAD(all->entries[at].at)};
    last = at;
    return true;
  }
  return false;
}

/* Inside MPI or OpenMP's runtime, the time is already theirs. */
static struct sct_thread *working_thread(void) {
  struct sct_thread *self = backend_flush ? sct_active_thread() : NULL;
  return self && SCT_LOAD(self->state) == SCT_STATE_USEFUL ? self : NULL;
}

static bool wait_begin(void) {
  SCT_GUARD;
  struct sct_thread *self = working_thread();
  if (!self) return false;
  sct_change_state(self, SCT_STATE_GPU);
  sct_thread_add(self, SCT_GPU_WAIT, 0);
  return true;
}

static void wait_end(void) {
  SCT_GUARD;
  if (sct_hot.thread) sct_change_state(sct_hot.thread, SCT_STATE_USEFUL);
}

static void waited(uint64_t nanoseconds) {
  SCT_GUARD;
  struct sct_thread *self = working_thread();
  if (self) sct_thread_add(self, SCT_GPU_WAIT, 1e-9 * (double)nanoseconds / sct_tick_length());
}

static void activities(const struct sct_gpu_activity *batch, size_t count) {
  SCT_GUARD;
  if (submissions) sct_ledger_enter(batch, count, find);
}

static void dropped(uint64_t count) { sct_ledger.dropped += count; }

const struct sct_gpu_hooks sct_gpu_hooks = {
    begin, step_aside, sct_monotonic_ns, submit, wait_begin, wait_end, waited, activities, dropped};

void sct_gpu_flush(void) {
  void (*flush)(void) = backend_flush;
  if (flush) flush();
}

void sct_gpu_clear(void) {
  sct_ledger_clear();
  if (submissions) submissions->count = 0;
}

void sct_gpu_forked(void) {
  backend_flush = NULL;
  /* Another thread may have been changing it, so its memory is left alone. */
  sct_ledger = (struct sct_ledger){.mutex = PTHREAD_MUTEX_INITIALIZER};
}
