#include "core/gpu/gpu.h"

#include "base/guard.h"
#include "core/gpu/clock.h"
#include "core/gpu/ledger.h"
#include "core/gpu/submissions.h"
#include "core/metrics/totals.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/state_change.h"
#include "sources/clock.h"

static _Atomic(const struct sct_gpu_backend *) backend;
static _Atomic(const char *) obstacle;

bool sct_gpu_is_measured(void) { return backend; }
const char *sct_gpu_obstacle(void) { return obstacle; }

static void begin(const struct sct_gpu_backend *beginning, bool late) {
  SCT_GUARD;
  obstacle = sct_submissions_start() && sct_gpu_clock_start() ? NULL : "memory ran out";
  if (obstacle) return;
  sct_registry.keeps_recent_calls = true;
  sct_registry.keeps_many_recent_calls = true;
  sct_ledger_begin(late);
  backend = beginning;
}

static void step_aside(const char *why) {
  obstacle = why;
  if (sct_registry.life != SCT_ACTIVE) return;
  /* Nobody will tell when the waits that have begun end, and they must not last for good. */
  SCT_EACH_THREAD (thread) {
    enum sct_thread_state waiting = SCT_STATE_GPU;
    atomic_compare_exchange_strong(&thread->state, &waiting, SCT_STATE_USEFUL);
  }
}

static struct sct_thread *measured_thread(void) {
  return backend && !obstacle ? sct_active_thread() : NULL;
}

static void submit(uint32_t id, bool is_graph) {
  struct sct_thread *self = measured_thread();
  if (self)
    sct_submissions_add(id, (struct sct_submission){sct_thread_innermost(self), sct_now(),
                                                    sct_is_paused(), is_graph});
}

static void may_not_run(uint32_t id) {
  if (backend) sct_submissions_excuse(id);
}

/* Inside MPI or OpenMP's runtime, the time is already theirs. */
static struct sct_thread *working_thread(void) {
  struct sct_thread *self = measured_thread();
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

static bool poll_begin(bool after_miss) {
  SCT_GUARD;
  if (!working_thread()) return false;
  sct_poll_begin(SCT_STATE_GPU, after_miss);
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
  if (backend) sct_ledger_enter(batch, count);
}

static void dropped(uint64_t count) { sct_ledger.dropped += count; }

const struct sct_gpu_hooks sct_gpu_hooks = {.begin = begin,
                                            .step_aside = step_aside,
                                            .now = sct_monotonic_ns,
                                            .submit = submit,
                                            .may_not_run = may_not_run,
                                            .wait_begin = wait_begin,
                                            .poll_begin = poll_begin,
                                            .wait_end = wait_end,
                                            .waited = waited,
                                            .activities = activities,
                                            .dropped = dropped};

bool sct_gpu_flush(void) {
  const struct sct_gpu_backend *flushed = backend;
  return !flushed || flushed->flush();
}

void sct_gpu_name_device(uint32_t number, char name[SCT_GPU_NAME_BYTES]) {
  backend->name_device(number, name);
}

void sct_gpu_clear(void) {
  sct_ledger_clear();
  sct_submissions_clear();
  sct_gpu_clock_clear();
}

void sct_gpu_forked(void) {
  backend = NULL;
  /* Another thread may have been changing it, so its memory is left alone. */
  sct_ledger = (struct sct_ledger){.mutex = PTHREAD_MUTEX_INITIALIZER};
}
