#include "core/runtimes/rank_state.h"

#include "base/clocks.h"
#include "base/guard.h"
#include "core/runtimes/rank_rule.h"
#include "core/timers/activity.h"
#include "core/timers/registry.h"
#include "sources/clock.h"
#include "sources/spinning.h"

#include <pthread.h>
#include <sched.h>

/* The seconds between two reviews, which keep their cost under 1%. */
static const double LEAST_SPACING = 200e-6, SPACING_PER_THREAD = 50e-6;
/* Nanoseconds. A sample tells of starvation only afterwards, so up to this much counts later. */
enum { MOST_LATE_STARVATION = 50000000 };

struct sct_rank_state sct_rank_state;

static atomic_bool is_reviewing;
/* Threads that are not OpenMP's workers, the main one included. */
static atomic_int unseen_threads;
static atomic_uint ended_threads;

/* Only the thread that reviews uses these, and each thread's `reviewed` and `spent`. */
static struct {
  uint64_t at; /* 0 if the time until the next review is not to count */
  int64_t paused_ticks;
  unsigned ended_threads;
} last_review;

static int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t within(int64_t ticks, int64_t most) { return larger(0, smaller(ticks, most)); }

static int64_t part_of(int64_t ticks, int64_t part, int64_t whole) {
  return part < whole ? (int64_t)((double)ticks * ((double)part / (double)whole)) : ticks;
}

/* What the threads that had this record have used since the last call. */
static int64_t cpu_nanoseconds_gained(struct sct_thread_activity *activity) {
  clockid_t clock = activity->cpu_clock;
  int64_t ended = activity->cpu_of_ended, running = clock ? sct_nanoseconds_on(clock) : 0;
  if (running < 0 || clock != activity->cpu_clock) return 0;
  int64_t gain = larger(0, ended + running - activity->reviewed_cpu);
  activity->reviewed_cpu += gain;
  return gain;
}

static void read_clocks(struct sct_thread *thread, uint64_t now) {
  struct sct_thread_activity *activity = &thread->activity;
  for (int which = SCT_UNSEEN + 1; which < SCT_ACTIVITIES; which++) {
    int64_t ticks = sct_activity_ticks(thread, which, now);
    activity->spent[which] = larger(0, ticks - activity->reviewed[which]);
    activity->reviewed[which] = ticks;
  }
}

/* libsct cannot see whether a thread outside a team computes or waits for another, so the time for
 * which it had or wanted a core tells. Returns the ticks that count as work for that reason. */
static int64_t unseen_work(struct sct_thread_activity *activity, int64_t length, double tick) {
  const int64_t *spent = activity->spent;
  int64_t unseen = length - larger(spent[SCT_AT_WORK], spent[SCT_IN_IO]) - spent[SCT_AT_BARRIER] -
                   spent[SCT_IN_MPI] - spent[SCT_IN_TEAM_MPI];
  double ticks_per_nanosecond = 1e-9 / tick;
  int64_t cpu = (int64_t)((double)cpu_nanoseconds_gained(activity) * ticks_per_nanosecond),
          ran = within(cpu - spent[SCT_AT_WORK], unseen);
  int64_t starved = activity->starved,
          filled = within(starved - activity->reviewed_starved,
                          (int64_t)((double)(unseen - ran) / ticks_per_nanosecond));
  activity->reviewed_starved =
      larger(activity->reviewed_starved + filled, starved - MOST_LATE_STARVATION);
  if (SCT_LOAD(activity->spins)) return 0;
  return ran + (int64_t)((double)filled * ticks_per_nanosecond);
}

static bool has_open_wait(const struct sct_thread *thread) {
  return thread != sct_rank_state.main &&
         (sct_activity_runs(thread, SCT_IN_MPI) || SCT_LOAD(thread->activity.polls));
}

static void add_calls(struct sct_stretch *stretch, const struct sct_thread *thread) {
  const int64_t *spent = thread->activity.spent;
  stretch->team_mpi += spent[SCT_IN_TEAM_MPI];
  if (thread == sct_rank_state.main) {
    stretch->main_mpi = spent[SCT_IN_MPI];
    stretch->main_io = spent[SCT_IN_IO];
    stretch->main_mpi_io = spent[SCT_IN_MPI_IO];
    return;
  }
  stretch->others_io += spent[SCT_IN_IO];
  stretch->others_mpi_io += spent[SCT_IN_MPI_IO];
  *(thread->activity.was_waiting ? &stretch->others_open_mpi : &stretch->others_mpi) +=
      spent[SCT_IN_MPI];
}

/* A team works side by side. Other threads may well take turns, as under Python's lock, so their
 * work adds up. Samples end a stretch every few milliseconds, which bounds what counts twice. */
static struct sct_stretch read_stretch(uint64_t now, double tick) {
  struct sct_stretch stretch = {.length = (int64_t)(now - last_review.at)};
  /* If the main thread is the only one outside a team, its own calls already tell the rest. */
  bool reads_cpu = unseen_threads > 1;
  unsigned ended = ended_threads;
  reads_cpu |= ended != last_review.ended_threads;
  last_review.ended_threads = ended;
  int64_t seen_work = 0;
  SCT_EACH_THREAD (thread) {
    read_clocks(thread, now);
    thread->activity.was_waiting = has_open_wait(thread);
    const int64_t *spent = thread->activity.spent;
    seen_work = larger(seen_work, spent[SCT_AT_WORK] - spent[SCT_IN_IO]);
    if (reads_cpu) stretch.work += unseen_work(&thread->activity, stretch.length, tick);
    add_calls(&stretch, thread);
  }
  stretch.work += seen_work;
  return stretch;
}

static void correct(struct sct_thread *thread, enum sct_correction kind, int64_t ticks) {
  if (ticks > 0) thread->activity.corrections[kind] += ticks;
}

/* Its next start or stop then takes the slow path, while the same timers are still open. Only for
 * the thread that holds is_reviewing. */
static void alert_main(struct sct_thread *main) {
  struct sct_hot *hot = main->activity.hot;
  if (hot &&
      (main->activity.corrections[SCT_AWAITED_MPI] || main->activity.corrections[SCT_AWAITED_IO]))
    hot->capacity = 0;
}

static void correct_main(struct sct_thread *main, const struct sct_stretch *stretch,
                         struct sct_holdup holdup) {
  int64_t more_mpi = holdup.mpi - stretch->main_mpi,
          more_io = holdup.io - stretch->main_io - stretch->main_mpi_io;
  correct(main, SCT_AWAITED_MPI, more_mpi);
  correct(main, SCT_HIDDEN_MPI, -more_mpi);
  correct(main, SCT_AWAITED_IO, more_io);
  correct(main, SCT_HIDDEN_IO, -more_io);
  correct(main, SCT_TEAM_HELD, holdup.team_mpi);
  correct(main, SCT_TEAM_BOOKED,
          part_of(stretch->team_mpi, holdup.team_mpi, smaller(stretch->team_mpi, stretch->length)));
  if (more_io || stretch->others_io || stretch->others_mpi_io) sct_rank_state.shares_io = true;
  alert_main(main);
}

static void correct_all(struct sct_thread *main, const struct sct_stretch *stretch) {
  struct sct_holdup holdup = sct_holdup_in(stretch);
  int64_t io =
      stretch->main_io + stretch->main_mpi_io + stretch->others_io + stretch->others_mpi_io;
  SCT_EACH_THREAD (thread) {
    const int64_t *spent = thread->activity.spent;
    int64_t for_teammate = smaller(spent[SCT_AT_BARRIER], holdup.team_mpi);
    correct(thread, SCT_BARRIER_FOR_MPI, for_teammate);
    correct(main, SCT_TEAM_BOOKED, for_teammate);
    if (thread->activity.was_waiting && holdup.open_mpi > 0) {
      thread->activity.open_wait += smaller(spent[SCT_IN_MPI], holdup.open_mpi);
      sct_rank_state.has_open_waits = true;
    }
    if (io > stretch->length)
      correct(thread, SCT_SHARED_IO,
              part_of(spent[SCT_IN_IO] + spent[SCT_IN_MPI_IO], io - stretch->length, io));
  }
  correct_main(main, stretch, holdup);
}

static void review(uint64_t now) {
  double tick = sct_tick_length_at(now), spacing = 0;
  struct sct_thread *main = sct_rank_state.main;
  if (!main || now < last_review.at || !(tick > 0)) return;
  struct sct_stretch stretch = read_stretch(now, tick);
  /* A pause and its end each close a stretch, so one with paused time has little else. */
  int64_t paused_ticks = sct_paused_ticks(now);
  if (last_review.at && paused_ticks == last_review.paused_ticks) correct_all(main, &stretch);
  last_review.at = now;
  last_review.paused_ticks = paused_ticks;
  SCT_EACH_THREAD (thread) spacing += SPACING_PER_THREAD;
  if (spacing < LEAST_SPACING) spacing = LEAST_SPACING;
  SCT_STORE(sct_rank_state.review_due, now + (uint64_t)(spacing / tick));
}

void sct_rank_review(uint64_t now) {
  if (!sct_rank_has_threads() || atomic_exchange(&is_reviewing, true)) return;
  SCT_KEEP_ERRNO;
  review(now);
  is_reviewing = false;
}

/* None takes this many turns, unless a signal handler has jumped out of it. */
static void await_review(void) {
  for (int turn = 0; turn < 10000 && is_reviewing; turn++) sched_yield();
}

void sct_rank_review_or_await(uint64_t now, int64_t ticks) {
  sct_rank_review(now);
  if (is_reviewing && (double)ticks * sct_tick_length_at(now) > LEAST_SPACING) await_review();
}

void sct_rank_drop_open_waits(void) {
  sct_rank_state.has_open_waits = false;
  SCT_EACH_THREAD (thread) thread->activity.open_wait = 0;
}

void sct_rank_wait_ends(struct sct_thread *self) {
  struct sct_thread *main = sct_rank_state.main;
  int64_t ticks = atomic_exchange(&self->activity.open_wait, 0);
  if (ticks <= 0 || !main) return;
  /* Other threads may have waited during the same time. */
  SCT_EACH_THREAD (thread)
    if (thread->activity.open_wait > 0)
      thread->activity.open_wait = larger(0, thread->activity.open_wait - ticks);
  correct(main, SCT_AWAITED_MPI, ticks);
  if (atomic_exchange(&is_reviewing, true)) return;
  alert_main(main);
  is_reviewing = false;
}

int64_t sct_rank_longest_open_wait(void) {
  int64_t longest = 0;
  SCT_EACH_THREAD (thread)
    if (has_open_wait(thread)) longest = larger(longest, thread->activity.open_wait);
  return longest;
}

static bool is_any_in_a_call(void) {
  SCT_EACH_THREAD (thread)
    if (sct_activity_runs(thread, SCT_IN_MPI) || sct_activity_runs(thread, SCT_IN_TEAM_MPI) ||
        sct_activity_runs(thread, SCT_IN_IO) || SCT_LOAD(thread->activity.polls))
      return true;
  return false;
}

/* Spinning matters only while it would hide another thread's call, so only such samples are heard.
 * Now and then one misses the hint in a spinning loop, so it takes two to tell work. */
static void note_spinning(struct sct_thread_activity *activity, uintptr_t address) {
  if (!is_any_in_a_call()) return;
  int spins = SCT_LOAD(activity->spins);
  SCT_STORE(activity->spins, sct_spins_at(address) ? 2 : spins ? spins - 1 : 0);
}

void sct_rank_note_sample(struct sct_thread *self, uintptr_t address) {
  struct sct_thread_activity *activity = &self->activity;
  struct rusage usage;
  if (unseen_threads < 2 || !activity->cpu_clock || activity->current != SCT_UNSEEN ||
      getrusage(RUSAGE_THREAD, &usage))
    return;
  struct sct_last_sample then = activity->last_sample,
                         now = {sct_now(), self->entered, sct_cpu_time_in(&usage), usage.ru_nvcsw};
  activity->last_sample = now;
  note_spinning(activity, address);
  /* If it has not slept between two samples, it wanted a core all the time. Where a sandbox keeps
   * no counts, it may always have slept. */
  if (then.at && now.sleeps == then.sleeps && now.entered == then.entered && usage.ru_nivcsw)
    SCT_ADD(activity->starved,
            (int64_t)(1e9 * (double)(now.at - then.at) * sct_tick_length_at(now.at)) -
                (now.cpu - then.cpu));
  sct_rank_review_if_due(now.at);
}

void sct_rank_state_restart(void) {
  sct_rank_review(sct_now());
  sct_rank_drop_open_waits();
  SCT_EACH_THREAD (thread)
    for (int kind = 0; kind < SCT_CORRECTIONS; kind++) thread->activity.corrections[kind] = 0;
}

/* The first review only notes where the clocks stand. */
static void begin_reviews(void) {
  if (!sct_rank_state.main || !SCT_ACQUIRE(sct_threads)->next) return;
  uint64_t never = 0;
  atomic_compare_exchange_strong(&sct_rank_state.review_due, &never, 1);
  sct_rank_review(sct_now());
}

void sct_rank_state_set_main(struct sct_thread *self) {
  sct_rank_state.main = self;
  begin_reviews();
  sct_rank_state_restart();
}

void sct_rank_state_begin_thread(struct sct_thread *self) {
  struct sct_thread_activity *activity = &self->activity;
  activity->hot = self->hot;
  activity->began = sct_now();
  activity->last_sample.at = 0;
  activity->spins = 0;
  clockid_t clock;
  bool is_first_plain_thread = false;
  if (!self->is_openmp_worker && !pthread_getcpuclockid(pthread_self(), &clock)) {
    activity->cpu_clock = clock;
    is_first_plain_thread = ++unseen_threads == 2;
  }
  if (is_first_plain_thread || !sct_rank_has_threads()) begin_reviews();
}

static bool stop_reading_cpu(struct sct_thread_activity *activity) {
  clockid_t clock = atomic_exchange(&activity->cpu_clock, 0);
  if (!clock) return false;
  activity->cpu_of_ended += larger(0, sct_nanoseconds_on(clock));
  unseen_threads--;
  return true;
}

void sct_rank_state_leave_out(struct sct_thread *self) { stop_reading_cpu(&self->activity); }

void sct_rank_state_end_thread(struct sct_thread *self) {
  struct sct_thread_activity *activity = &self->activity;
  uint64_t now = sct_now();
  sct_activity_stop_all(self, now);
  activity->hot = NULL;
  /* A review may be about to write to the thread-local storage that now goes away. */
  if (self == sct_rank_state.main) await_review();
  ended_threads += !!activity->cpu_clock; /* first, so that no review skips its last work */
  if (stop_reading_cpu(activity))
    sct_rank_state.ended_lifetimes += (int64_t)(now - activity->began);
}

void sct_rank_state_forked(void) {
  struct sct_thread *self = sct_hot.thread;
  bool was_main = self && self == sct_rank_state.main;
  SCT_EACH_THREAD (thread)
    if (thread != self) sct_activity_stop_all(thread, sct_now());
  is_reviewing = false;
  sct_rank_state_clear();
  if (self) sct_rank_state_begin_thread(self);
  if (was_main) sct_rank_state_set_main(self);
}

void sct_rank_state_clear(void) {
  sct_rank_state.main = NULL;
  await_review();
  sct_rank_state.review_due = 0;
  sct_rank_state.shares_io = false;
  last_review.at = 0;
  unseen_threads = 0;
  SCT_EACH_THREAD (thread) thread->activity.cpu_clock = 0;
}
