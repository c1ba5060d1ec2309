#include "core/gpu/ledger.h"

#include "base/diagnostics.h"
#include "core/gpu/submissions.h"
#include "core/timers/slot_state.h"

#include <math.h>

struct sct_ledger sct_ledger = {.mutex = PTHREAD_MUTEX_INITIALIZER};
struct sct_tallies sct_ledger_tallies;

static const struct sct_timer_entry *timer_of(const struct sct_slot *slot) {
  return sct_timer_entry(slot ? slot->timer : SCT_PROGRAM);
}

static void add(const struct sct_slot *slot, enum sct_tally_kind kind, const char *name,
                const int64_t sums[SCT_TALLY_SUMS]) {
  struct sct_tally *tally =
      sct_tally_for(&sct_ledger_tallies, (struct sct_tally_key){slot, .place = name, .kind = kind});
  for (int sum = 0; tally && sum < SCT_TALLY_SUMS; sum++)
    SCT_ADD(tally->all[sum], (double)sums[sum]);
}

/* The ledger's own copy, or NULL if it has enough of them. */
static const char *kernel_name(const char *name) {
  if (!name) name = "(unnamed kernel)";
  int number = sct_ledger.names.texts.count < SCT_MOST_PLACES
                   ? sct_names_add(&sct_ledger.names, name)
                   : sct_names_find(&sct_ledger.names, name);
  return number < 0 ? NULL : sct_ledger.names.texts.at[number];
}

static struct sct_gpu_device *device_of(uint32_t number) {
  SCT_EACH (device, sct_ledger.devices)
    if (device->number == number) return device;
  struct sct_gpu_device *device = SCT_PUSH(sct_ledger.devices);
  device->number = number;
  return device;
}

void sct_ledger_follow_resets(void) {
  if (sct_ledger.resets == timer_of(NULL)->resets) return;
  sct_ledger.resets = timer_of(NULL)->resets;
  sct_ledger.active_time = 0;
  SCT_EACH (device, sct_ledger.devices) {
    device->kernel_time = device->active_time = 0;
    device->occupancy = (struct sct_occupancy){0};
  }
}

struct entering {
  const struct sct_gpu_activity *batch;
  size_t count, done;
  struct sct_clock_pair clocks;
  int64_t counted_from; /* the start of the run, or its last reset */
  sct_spans newly_active, scratch;
};

/* By how much a union grew: in all, and in the time that the run counts. */
struct growth {
  int64_t all, counted;
  int64_t unplaced; /* the part that lies too far back to tell where */
};

static struct growth grow(const struct entering *job, struct sct_union *set, struct sct_span span,
                          sct_spans *parts) {
  size_t first = parts->count;
  int64_t all = sct_union_add(set, span, parts);
  struct growth growth = {.all = all, .unplaced = all};
  for (size_t i = first; i < parts->count; i++) {
    struct sct_span part = parts->at[i];
    growth.unplaced -= part.end - part.start;
    if (part.end <= job->counted_from) continue;
    if (part.start < job->counted_from) part.start = job->counted_from;
    part = sct_span_without_pauses(&job->clocks, part);
    growth.counted += part.end - part.start;
  }
  growth.counted += growth.unplaced;
  return growth;
}

/* Returns by how much the time grew in which the device ran kernels. */
static int64_t occupy_device(struct entering *job, const struct sct_gpu_activity *activity) {
  struct sct_span span = {(int64_t)activity->start, (int64_t)activity->end};
  struct sct_gpu_device *device = device_of(activity->device);
  bool kernel = activity->work == SCT_GPU_KERNEL;
  job->scratch.count = 0;
  struct growth busy =
                    kernel ? grow(job, &device->kernels, span, &job->scratch) : (struct growth){0},
                active = grow(job, &device->all, span, &job->scratch),
                on_any = grow(job, &sct_ledger.activity, span, &job->newly_active);
  device->kernel_time += busy.counted;
  device->active_time += active.counted;
  sct_ledger.active_time += on_any.counted;
  sct_ledger.overcharged += on_any.unplaced;
  if (busy.counted || active.counted)
    sct_occupancy_mark(&device->occupancy, activity->start, activity->end, kernel);
  return busy.all;
}

static bool counts_for(const struct sct_slot *slot, struct sct_submission submission) {
  return !submission.paused && submission.at >= timer_of(slot)->reset_at;
}

static void enter(struct entering *job, const struct sct_gpu_activity *activity,
                  struct sct_submission submission) {
  bool kernel = activity->work == SCT_GPU_KERNEL;
  int64_t busy = occupy_device(job, activity), length = (int64_t)(activity->end - activity->start);
  if (kernel && counts_for(submission.slot, submission))
    add(submission.slot, SCT_KERNEL_TALLY, kernel_name(activity->name),
        (int64_t[SCT_TALLY_SUMS]){[SCT_COUNT] = 1, [SCT_AMOUNT] = length});
  int64_t sums[SCT_TALLY_SUMS] = {[SCT_GPU_BUSY - SCT_GPU_TIME] = busy,
                                  [SCT_GPU_COPY_BYTES - SCT_GPU_TIME] = (int64_t)activity->bytes};
  sums[(kernel ? SCT_GPU_TIME : SCT_GPU_COPY_TIME) - SCT_GPU_TIME] = length;
  for (const struct sct_slot *open = submission.slot;; open = open->parent) {
    if (counts_for(open, submission)) add(open, SCT_GPU_TALLY, NULL, sums);
    if (!open) break;
  }
}

static void charge_idle(const struct sct_slot *slot, int64_t looked_up, int64_t idle) {
  add(slot, SCT_GPU_IDLE_TALLY, NULL,
      (int64_t[SCT_TALLY_SUMS]){[SCT_LOOKED_UP] = looked_up, [SCT_IDLED] = idle});
}

static void idle_up_to(int64_t end, const struct sct_clock_pair *clocks, sct_spans *newly_active) {
  struct sct_span passed = {sct_ledger.idle_until,
                            end > sct_ledger.idle_until ? end : sct_ledger.idle_until};
  sct_ledger.overcharged += sct_charge_idle_time(passed, newly_active, clocks, charge_idle);
  sct_ledger.idle_until = passed.end;
}

void sct_ledger_catch_up(void) {
  struct sct_clock_pair clocks = sct_pair_clocks();
  idle_up_to(clocks.nanoseconds, &clocks, &(sct_spans){0});
}

/* What was submitted unseen belongs to the program, if it ran in the measured time. */
static struct sct_submission unseen_submission(const struct entering *job,
                                               const struct sct_gpu_activity *activity) {
  int64_t start = (int64_t)activity->start;
  struct sct_span first =
      sct_span_without_pauses(&job->clocks, (struct sct_span){start, start + 1});
  return (struct sct_submission){.at = sct_ticks_at(&job->clocks, start),
                                 .paused = start < job->counted_from || first.start == first.end};
}

static void enter_batch(void *argument) {
  struct entering *job = argument;
  uint64_t reset_at = timer_of(NULL)->reset_at;
  job->clocks = sct_pair_clocks();
  job->counted_from = sct_nanoseconds_at(
      &job->clocks, reset_at > sct_registry.started ? reset_at : sct_registry.started);
  int64_t end = 0;
  sct_ledger_follow_resets();
  for (; job->done < job->count; job->done++) {
    const struct sct_gpu_activity *activity = &job->batch[job->done];
    struct sct_submission submission;
    enum sct_lookup lookup = sct_submissions_answer(activity->submission, &submission);
    if (!activity->start || lookup == SCT_SUBMISSION_FORGOTTEN ||
        !sct_knows_pauses_since(&job->clocks, (int64_t)activity->start)) {
      sct_ledger.dropped++;
      continue;
    }
    enter(job, activity,
          lookup == SCT_SUBMISSION_FOUND ? submission : unseen_submission(job, activity));
    if ((int64_t)activity->end > end) end = (int64_t)activity->end;
  }
  if (end && sct_ticks_at(&job->clocks, end) > sct_ledger.last_end)
    sct_ledger.last_end = sct_ticks_at(&job->clocks, end);
  idle_up_to(end, &job->clocks, &job->newly_active);
}

void sct_ledger_enter(const struct sct_gpu_activity *batch, size_t count) {
  struct entering job = {.batch = batch, .count = count};
  SCT_DEFER_SIGNALS;
  pthread_mutex_lock(&sct_ledger.mutex);
  if (sct_registry.life == SCT_ACTIVE && !sct_try(enter_batch, &job))
    sct_ledger.dropped += count - job.done;
  pthread_mutex_unlock(&sct_ledger.mutex);
  free(job.newly_active.at);
  free(job.scratch.at);
}

/* No calls were remembered so far, and none need be: either the devices idled through all of them,
 * or nobody knows. */
static void charge_earlier_calls(void *argument) {
  bool late = *(const bool *)argument;
  struct sct_clock_pair clocks = sct_pair_clocks();
  sct_ledger.idle_until = clocks.nanoseconds;
  sct_ledger.last_end = clocks.ticks;
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      const struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
      int64_t time = llround((double)sct_slot_state_of(slot).sum * clocks.per_tick);
      if (!time || !sct_is_charged_with_idle_time(slot)) continue;
      charge_idle(slot, time, late ? 0 : time);
      if (late) sct_warn("GPU time was not measured in the timers' calls before MPI_Init");
    }
}

void sct_ledger_begin(bool late) {
  SCT_DEFER_SIGNALS;
  pthread_mutex_lock(&sct_ledger.mutex);
  if (sct_registry.life == SCT_ACTIVE) sct_try(charge_earlier_calls, &late);
  pthread_mutex_unlock(&sct_ledger.mutex);
}

void sct_ledger_clear(void) {
  pthread_mutex_lock(&sct_ledger.mutex);
  SCT_EACH (device, sct_ledger.devices) {
    free(device->kernels.kept.at);
    free(device->all.kept.at);
  }
  sct_ledger.devices.count = 0;
  free(sct_ledger.activity.kept.at);
  sct_ledger.activity = (struct sct_union){0};
  sct_names_free(&sct_ledger.names);
  sct_ledger.active_time = sct_ledger.idle_until = sct_ledger.overcharged = 0;
  sct_ledger.last_end = sct_ledger.dropped = 0;
  pthread_mutex_unlock(&sct_ledger.mutex);
}
