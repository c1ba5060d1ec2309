#include "core/sampling/sampling.h"

#include "base/guard.h"
#include "base/signal_stack.h"
#include "core/runtimes/rank_state.h"
#include "core/sampling/stacks.h"
#include "core/timers/registry.h"
#include "profile/details.h"
#include "sources/cpu_timer.h"
#include "sources/resources.h"

#include <math.h>
#include <stdatomic.h>

enum obstacle { NO_HANDLER, OLD_KERNEL, NO_TIMER, NO_PENDING_SIGNALS, NO_STACK, NO_MEMORY };

static const char *const obstacle_notes[] = {
    [NO_HANDLER] = "Functions are not sampled, as that needs glibc on x86-64 or AArch64, and a "
                   "libsct that was built without ThreadSanitizer.",
    [OLD_KERNEL] = "Functions are not sampled where perf_event_open is refused, as this kernel's "
                   "other timers can make system calls fail with EINTR; set "
                   "kernel.perf_event_paranoid to 2 or less, or take that risk with SCT_SAMPLE=1.",
    [NO_TIMER] = "Some threads are not sampled, as the system refuses a timer of CPU time.",
    [NO_PENDING_SIGNALS] =
        "Some threads are not sampled, as too few signals may be pending; raise ulimit -i.",
    [NO_STACK] = "Some threads are not sampled, as no signal stack is sure to be free on them: the "
                 "program sets its own with SS_AUTODISARM or in a way that libsct cannot follow, "
                 "has one of its own beside a Go library, or runs under Valgrind or a sanitizer.",
    [NO_MEMORY] = "Some threads are not sampled, as memory ran out.",
};

/* It is apart from struct sct_thread, as threads are sampled that are not measured otherwise. It is
 * never freed, and serves another thread once its own ends. */
struct sampler {
  struct sampler *next;
  atomic_bool taken;
  struct sct_cpu_timer timer;
  struct moment {
    bool at_work;
    uint64_t entered, pause; /* the thread's and the registry's */
    unsigned resets;
  } previous;
  struct sct_tallies samples;
  struct sct_stack_recorder stacks;
};

static _Atomic(struct sampler *) samplers;
static atomic_bool is_on, was_on, accepts_harm;
static atomic_uint obstacles, resets;

static _Thread_local struct {
  struct sampler *_Atomic sampler;
  /* For a thread of an OpenMP team that is not measured; see sct_sampling_assist. */
  const struct sct_slot *_Atomic assisted_timer;
  _Atomic enum sct_assistant role;
} own SCT_TLS_MODEL;

/* Of the CPU time. The kernel's ticks and its CPU clocks agree no better. */
static const double LEAST_SHARE = 0.01;

/* Nanoseconds of samples, as work or as time that is left out on purpose. */
static _Atomic int64_t accounted;
/* While measuring, each holds its total less what counts. While paused, it holds what counts. */
static _Atomic int64_t cpu_meter, accounted_meter;
static atomic_bool is_paused;

static void restart_meters(void) {
  cpu_meter = is_paused ? 0 : sct_cpu_time();
  accounted_meter = is_paused ? 0 : accounted;
}

void sct_unsampled_pause(bool paused) {
  if (paused == is_paused) return;
  cpu_meter = sct_cpu_time() - cpu_meter;
  accounted_meter = accounted - accounted_meter;
  is_paused = paused;
}

double sct_unsampled_seconds(void) {
  double cpu = (double)(is_paused ? cpu_meter : sct_cpu_time() - cpu_meter);
  double missing = cpu - (double)(is_paused ? accounted_meter : accounted - accounted_meter);
  double noise = (double)SCT_LEAST_SAMPLES * SCT_SAMPLING_PERIOD_NS;
  return missing > fmax(noise, LEAST_SHARE * cpu) ? 1e-9 * missing : 0;
}

static void note_obstacle(enum obstacle obstacle) { obstacles |= 1U << obstacle; }

static bool is_program_running(void) {
  SCT_EACH_SLOT (slot, &sct_registry.program)
    if (slot->thread_number == SCT_SERIAL_PHASE && sct_slot_is_running(slot)) return true;
  return false;
}

/* What a sample has found a thread at. Unplaced time may be work, but lies in no timer. */
enum activity { WORK, LEFT_OUT, UNPLACED };

static enum activity activity_of(const struct sct_thread *self) {
  if (sct_is_paused() || sct_guarded || own.role == SCT_IDLE_ASSISTANT ||
      (self && SCT_LOAD(self->state) != SCT_STATE_USEFUL))
    return LEFT_OUT;
  if (own.role == SCT_ASSISTING)
    return own.assisted_timer || is_program_running() ? WORK : LEFT_OUT;
  if (!self) return UNPLACED;
  if (SCT_LOAD(self->stacks[1].top) || SCT_LOAD(self->open_range)) return WORK;
  if (self->worker_slot && sct_slot_is_running(self->worker_slot)) return WORK;
  if (self->thread_number == SCT_SERIAL_PHASE)
    return sct_thread_top(self) || is_program_running() ? WORK : LEFT_OUT;
  if (!self->program_slot) return UNPLACED;
  /* Between regions an OpenMP worker spins or sleeps with none of its slots running. */
  return sct_slot_is_running(self->program_slot) ? WORK : LEFT_OUT;
}

const void *sct_sampling_timer(void) {
  const struct sct_thread *self = sct_hot.thread;
  bool has_own = self && (SCT_LOAD(self->stacks[1].top) || SCT_LOAD(self->open_range));
  if (own.role != SCT_NO_ASSISTANT && !has_own) return own.assisted_timer;
  return self ? sct_thread_innermost(self) : NULL;
}

static void on_stack_loss(bool ending) {
  struct sampler *sampler = own.sampler;
  if (!sampler) return;
  if (!ending && sct_cpu_timer_runs(&sampler->timer)) note_obstacle(NO_STACK);
  sct_cpu_timer_stop(&sampler->timer);
  sct_own_stacks.recorder = NULL;
  if (!ending) return;
  own.sampler = NULL;
  sampler->taken = false;
}

static struct moment moment_of(const struct sct_thread *self, bool at_work) {
  return (struct moment){at_work, self ? self->entered : 0, SCT_LOAD(sct_registry.pause), resets};
}

/* Ranks and threads that share a core hand it on whenever they wait, and so miss a few ticks all
 * the time, in all that they do. A sample then stands for the gap before it. */
static bool is_usual_gap(struct sct_sample sample, struct moment from, struct moment to) {
  enum { MOST_PERIODS = 8 };
  return sample.by_tick && sample.unseen <= MOST_PERIODS && from.entered != to.entered &&
         from.pause == to.pause && from.resets == to.resets;
}

/* Any other gap is missing time, unless it may have been a wait for MPI or for a thread. Paused
 * time is not compared at all. */
static bool may_be_waiting(struct moment from, struct moment to) {
  return from.pause == to.pause && (!from.at_work || !to.at_work || from.entered != to.entered);
}

/* There is still room for a rest of each timer, and the very last tally is for any timer. */
static struct sct_tally *rest_for(struct sct_tallies *store, const struct sct_slot *slot) {
  struct sct_tally_key key = {slot, .kind = SCT_SAMPLE_TALLY};
  if (store->count >= store->room - 1 && !sct_tally_find(store, key)) key.slot = NULL;
  return sct_tally_for(store, key);
}

void sct_sampling_tally(struct sct_tallies *store, uintptr_t address, int offset,
                        const struct sct_slot *slot, unsigned periods) {
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
  struct sct_tally_key key = {slot, .place = (const void *)address, .kind = SCT_SAMPLE_TALLY,
                              .variant = offset};
  struct sct_tally *tally = sct_tally_find(store, key);
  if (!tally)
    tally = store->count < SCT_MOST_ADDRESSES ? sct_tally_add(store, &key) : rest_for(store, slot);
  SCT_ADD(tally->all[SCT_AMOUNT], periods);
  SCT_ADD(tally->all[SCT_COUNT], 1);
}

static void take_sample(struct sct_sample sample) {
  struct sampler *sampler = own.sampler;
  if (!sampler) return;
  enum activity activity = activity_of(sct_hot.thread);
  struct moment then = sampler->previous, now = moment_of(sct_hot.thread, activity == WORK);
  sampler->previous = now;
  if (activity == WORK) {
    const struct sct_slot *slot = sct_sampling_timer();
    unsigned periods = sample.periods + (is_usual_gap(sample, then, now) ? sample.unseen : 0);
    sct_sampling_tally(&sampler->samples, sample.address,
                       sct_stacks_note_sample(sample.context, slot, periods), slot, periods);
  }
  if (sct_hot.thread && !sct_guarded) sct_rank_note_sample(sct_hot.thread, sample.address);
  if (activity != UNPLACED)
    accounted += (int64_t)(sample.periods + (may_be_waiting(then, now) ? sample.unseen : 0)) *
                 SCT_SAMPLING_PERIOD_NS;
  /* The program has changed the alternate stack in a way that libsct cannot see coming. Under the
   * guard it is libsct's doing, for the report at exit. */
  if (!sct_guarded && !sct_spare_stack_top((uintptr_t)__builtin_frame_address(0)))
    on_stack_loss(false);
}

/* One that is not taken, or NULL if memory ran out. */
static struct sampler *take_sampler(void) {
  for (struct sampler *sampler = samplers; sampler; sampler = sampler->next)
    if (!atomic_exchange(&sampler->taken, true)) return sampler;
  static struct sct_arena arena;
  struct sampler *sampler = sct_arena_take(&arena, sizeof *sampler);
  if (!sampler || !sct_tallies_reserve(&sampler->samples, SCT_SAMPLE_TALLIES) ||
      !sct_tallies_reserve(&sampler->stacks.frames, SCT_STACK_TALLIES))
    return NULL;
  sampler->taken = true;
  sampler->next = samplers;
  samplers = sampler;
  return sampler;
}

void sct_sampling_begin_thread(struct sct_thread *self) {
  if (!is_on || (own.sampler && sct_cpu_timer_runs(&own.sampler->timer))) return;
  SCT_GUARD;
  if (!sct_signal_stack_provide()) {
    note_obstacle(NO_STACK);
    return;
  }
  if (!own.sampler) own.sampler = take_sampler();
  struct sampler *sampler = own.sampler;
  if (!sampler) {
    note_obstacle(NO_MEMORY);
    return;
  }
  sampler->previous = moment_of(self, true);
  sct_stacks_begin_thread(&sampler->stacks);
  enum sct_cpu_timer_outcome outcome = sct_cpu_timer_start(&sampler->timer, accepts_harm);
  if (outcome == SCT_TIMER_NO_PENDING_SIGNALS) note_obstacle(NO_PENDING_SIGNALS);
  if (outcome == SCT_TIMER_ONLY_HARMFUL) note_obstacle(OLD_KERNEL);
  if (outcome == SCT_TIMER_REFUSED) note_obstacle(NO_TIMER);
  if (outcome == SCT_TIMER_RUNS)
    was_on = true;
  else
    sct_own_stacks.recorder = NULL;
}

void sct_sampling_assist(const void *timer, enum sct_assistant role) {
  bool is_new = own.role == SCT_NO_ASSISTANT && !own.sampler;
  own.assisted_timer = timer;
  own.role = role;
  if (!is_new || !is_on) return;
  SCT_LOCKED(&sct_registry_lock);
  sct_sampling_begin_thread(sct_hot.thread);
}

void sct_sampling_start(bool even_if_harmful) {
  if (!sct_cpu_timers_open(take_sample)) {
    note_obstacle(NO_HANDLER);
    return;
  }
  sct_cpu_timers_recover();
  sct_signal_stacks_on_loss(on_stack_loss);
  SCT_LOCKED(&sct_registry_lock);
  if (!is_on) restart_meters();
  is_on = true;
  sct_stacks_enable(true);
  accepts_harm = even_if_harmful;
  if (sct_hot.thread) sct_sampling_begin_thread(sct_hot.thread);
}

/* Also as a destructor, so that no timer outlives the slots that its samples name. */
__attribute__((destructor)) static void stop(void) {
  if (!is_on) return;
  sct_lock(&sct_registry_lock);
  is_on = false;
  sct_stacks_enable(false);
  for (struct sampler *sampler = samplers; sampler; sampler = sampler->next)
    sct_cpu_timer_stop(&sampler->timer);
  sct_unlock(&sct_registry_lock);
  sct_cpu_timers_close();
}

void sct_sampling_clear(void) {
  stop();
  was_on = false;
  obstacles = 0;
  sct_unsampled_pause(false);
}

void sct_sampling_forked(void) {
  sct_cpu_timers_forked();
  is_on = was_on = false;
  sct_stacks_enable(false);
  obstacles = 0;
  for (struct sampler *sampler = samplers; sampler; sampler = sampler->next)
    sampler->timer = (struct sct_cpu_timer){0};
}

bool sct_sampling_was_on(void) { return was_on; }

void sct_sampling_notes(void (*visit)(const char *text, void *data), void *data) {
  for (size_t i = 0; i < SCT_LENGTH(obstacle_notes); i++)
    if (obstacles >> i & 1) visit(obstacle_notes[i], data);
}

void sct_sampling_restart(void) {
  resets++;
  restart_meters();
}
