/* A thread that sleeps between polls that find nothing is waiting, as if inside MPI. */

#include "base/clocks.h"
#include "base/guard.h"
#include "core/metrics/totals.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/state_change.h"
#include "sources/clock.h"

/* A sample takes a system call, so it is taken at most this often. Hardly any sleep is shorter. */
static const double SAMPLE_SECONDS = 50e-6;
static _Atomic uint64_t sample_ticks;

enum { SLEPT = 1, LOST_ITS_CORE = 2 };

/* Since the last sample. Where a sandbox keeps no count, the thread may always have slept. */
static int absence_of(struct sct_polling *polling) {
  struct rusage usage;
  if (getrusage(RUSAGE_THREAD, &usage) || (!usage.ru_nvcsw && !usage.ru_nivcsw)) return SLEPT;
  bool slept = usage.ru_nvcsw != polling->sleeps, lost = usage.ru_nivcsw != polling->preemptions;
  polling->sleeps = usage.ru_nvcsw;
  polling->preemptions = usage.ru_nivcsw;
  return (slept ? SLEPT : 0) | (lost ? LOST_ITS_CORE : 0);
}

/* Reading the CPU clock lets the scheduler switch threads. A loop that did so all the time on a
 * shared core would run between the kernel's ticks, and its time would go to the next sampled
 * function. So the wall clock stands in while the thread keeps its core. */
static double cpu_used(struct sct_polling *polling, int absence, double wall_seconds) {
  double cpu = absence ? sct_seconds_on(CLOCK_THREAD_CPUTIME_ID) : -1,
         used = cpu < 0 ? wall_seconds : cpu - polling->cpu_seconds;
  polling->cpu_seconds += used;
  return used > 0 ? used : 0; /* a hypervisor's pauses are on the wall clock alone */
}

/* Since the last call. A child is work of the program's, as in system(). */
static bool has_waited_for_child(struct sct_polling *polling) {
  struct rusage children = {0};
  getrusage(RUSAGE_CHILDREN, &children);
  bool has_waited = children.ru_minflt != polling->childrens_faults;
  polling->childrens_faults = children.ru_minflt;
  return has_waited;
}

/* Takes a sample, and gives the part of the last `gap` ticks that was neither work nor file I/O. */
static double sample_sleep(struct sct_thread *self, uint64_t now, double gap) {
  struct sct_polling *polling = &self->polling;
  double tick = sct_tick_length_at(now), io_ticks = SCT_LOAD(self->totals[SCT_IO_TIME]);
  SCT_STORE(sample_ticks, (uint64_t)(SAMPLE_SECONDS / tick));
  int absence = absence_of(polling);
  double elapsed = (double)(now - polling->sampled),
         used = cpu_used(polling, absence, elapsed * tick) / tick;
  /* Before the gap the thread polled, and so ran, unless it had to leave its core to another. */
  if (!(absence & LOST_ITS_CORE)) used = used > elapsed - gap ? used - (elapsed - gap) : 0;
  double idle = gap - used - (io_ticks - polling->io_ticks);
  polling->sampled = now;
  polling->io_ticks = io_ticks;
  return absence & SLEPT && !has_waited_for_child(polling) && gap > 0 &&
                 idle * tick > SAMPLE_SECONDS / 10
             ? idle
             : 0;
}

static double within_marked(const struct sct_slot *slot, uint64_t now, double ticks) {
  double open_for = (double)((int64_t)now - SCT_LOAD(slot->origin) - SCT_LOAD(slot->sum));
  return SCT_LOAD(slot->marked) && open_for < ticks ? open_for : ticks;
}

/* The last poll marked the timers that have been open all through the gap, and only marked timers
 * see a total grow. One that began in the gap and is marked must not get more than its length. */
static int64_t book_sleep(struct sct_thread *self, uint64_t now, double ticks) {
  enum sct_thread_state state = SCT_LOAD(self->state);
  for (int stack = 0; stack < 2; stack++)
    for (struct sct_slot *slot = SCT_LOAD(self->stacks[stack].top); slot; slot = slot->outer)
      ticks = within_marked(slot, now, ticks);
  for (struct sct_slot *range = SCT_LOAD(self->open_range); range; range = range->shadowed)
    ticks = within_marked(range, now, ticks);
  int64_t whole_ticks = sct_ticks_since_reset((int64_t)ticks, now);
  if (whole_ticks <= 0) return 0;
  SCT_ADD(self->totals[sct_metric_of_state(state)], (double)whole_ticks);
  sct_activity_credit(self, sct_activity_in(self, SCT_STATE_USEFUL), -whole_ticks);
  sct_activity_credit(self, sct_activity_in(self, state), whole_ticks);
  if (state == SCT_STATE_MPI && SCT_LOAD(self->in_region)) {
    sct_thread_use_metric(self, SCT_REGION_MPI_TIME);
    SCT_ADD(self->totals[SCT_REGION_MPI_TIME], (double)whole_ticks);
  }
  return whole_ticks;
}

/* Returns the ticks that it has booked as waiting. */
static int64_t look_back(struct sct_thread *self, uint64_t now, int64_t gap, int64_t joined) {
  SCT_GUARD;
  double slept = sample_sleep(self, now, (double)gap) - (double)joined;
  return slept > 0 ? book_sleep(self, now, slept) : 0;
}

enum sct_thread_state sct_poll_begin(enum sct_thread_state state, bool after_miss) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return sct_observe_enter(state);
  struct sct_polling *polling = &self->polling;
  enum sct_thread_state previous = SCT_LOAD(self->state);
  /* Any other call since the last poll ends the wait. */
  bool waits = after_miss && previous == SCT_STATE_USEFUL && self->entered == polling->entered;
  int64_t paused_before = SCT_LOAD(self->paused_before);
  uint64_t left = SCT_LOAD(self->since), now = sct_change_state(self, state);
  self->entered = polling->entered = now;
  /* So does a pause. */
  waits &= SCT_LOAD(self->paused_before) == paused_before;
  /* A thread that has ended meanwhile is what this one is likely to have slept for. */
  int64_t ended = SCT_LOAD(sct_rank_state.ended_lifetimes),
          joined = ended - polling->ended_lifetimes;
  polling->ended_lifetimes = ended;
  int64_t slept = now - polling->sampled >= SCT_LOAD(sample_ticks)
                      ? look_back(self, now, waits ? (int64_t)(now - left) : 0, joined)
                      : 0;
  sct_thread_add(self, sct_metric_of_state(state), 0); /* marks the open timers, as any call does */
  if (state == SCT_STATE_MPI && sct_rank_has_threads()) {
    sct_correct_before_mpi(self, now, true);
    sct_rank_review_after_credit(now, slept);
    sct_correct_hidden_mpi(self, slept);
  }
  return previous;
}

enum sct_thread_state sct_observe_enter_poll(bool after_miss) {
  return sct_poll_begin(SCT_STATE_MPI, after_miss);
}

void sct_observe_poll_succeeds(void) {
  if (sct_hot.thread) SCT_STORE(sct_hot.thread->activity.polls, false);
}
