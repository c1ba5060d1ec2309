#include "core/gpu_ledger.h"

#include "core/gpu_idle.h"

struct sct_ledger sct_ledger = {.mutex = PTHREAD_MUTEX_INITIALIZER};

static const struct sct_timer_entry *timer_of(const struct sct_slot *slot) {
  return sct_timer_entry(slot ? slot->timer : SCT_PROGRAM);
}

bool sct_account_is_void(const struct sct_gpu_account *account) {
  return account->resets != timer_of(account->slot)->resets;
}

static int find_account(const struct sct_slot *slot, int kernel) {
  return sct_map_get(&sct_ledger.index, (uintptr_t)slot, (uint64_t)kernel);
}

static struct sct_gpu_account *account_of(const struct sct_slot *slot, int kernel) {
  struct sct_gpu_account empty = {slot, kernel, .resets = timer_of(slot)->resets};
  int index = find_account(slot, kernel);
  if (index < 0) {
    index = (int)sct_ledger.accounts.count;
    *SCT_PUSH(sct_ledger.accounts) = empty;
    sct_map_put(&sct_ledger.index, (uintptr_t)slot, (uint64_t)kernel, index);
  }
  struct sct_gpu_account *account = &sct_ledger.accounts.at[index];
  if (sct_account_is_void(account)) *account = empty;
  return account;
}

static void charge_kernel(const struct sct_slot *slot, const struct sct_gpu_activity *kernel) {
  const char *name = kernel->name ? kernel->name : "(unnamed kernel)";
  int number = sct_names_find(&sct_ledger.names, name);
  if (number < 0 || find_account(slot, number) < 0)
    number = sct_ledger.accounts.count < SCT_MOST_KERNEL_ACCOUNTS
                 ? sct_names_add(&sct_ledger.names, name)
                 : SCT_OTHER_KERNELS;
  struct sct_gpu_account *account = account_of(slot, number);
  account->launches++;
  account->amounts[0] += (int64_t)(kernel->end - kernel->start);
}

static struct sct_gpu_device *device_of(const char *id) {
  int number = sct_names_add(&sct_ledger.names, id);
  SCT_EACH (device, sct_ledger.devices)
    if (device->id == number) return device;
  struct sct_gpu_device *device = SCT_PUSH(sct_ledger.devices);
  device->id = number;
  return device;
}

void sct_ledger_follow_resets(void) {
  if (sct_ledger.resets == timer_of(NULL)->resets) return;
  sct_ledger.resets = timer_of(NULL)->resets;
  sct_ledger.active_time = 0;
  SCT_EACH (device, sct_ledger.devices) device->kernel_time = device->active_time = 0;
}

static bool counts_for(const struct sct_slot *slot, struct sct_submission submission) {
  return submission.at && submission.at >= timer_of(slot)->reset_at;
}

static void enter(const struct sct_gpu_activity *activity, struct sct_submission submission,
                  sct_spans *newly_active) {
  struct sct_span span = {(int64_t)activity->start, (int64_t)activity->end};
  struct sct_gpu_device *device = device_of(activity->device);
  bool kernel = activity->work == SCT_GPU_KERNEL;
  int64_t busy = kernel ? sct_union_add(&device->kernels, span, NULL) : 0,
          active = sct_union_add(&device->all, span, NULL),
          on_any = sct_union_add(&sct_ledger.activity, span, newly_active);
  if (counts_for(NULL, submission)) {
    device->kernel_time += busy;
    device->active_time += active;
    sct_ledger.active_time += on_any;
  }
  if (kernel && counts_for(submission.slot, submission)) charge_kernel(submission.slot, activity);
  for (const struct sct_slot *open = submission.slot;; open = open->parent) {
    if (counts_for(open, submission)) {
      int64_t *amounts = account_of(open, SCT_TIMER_SUMS)->amounts;
      amounts[(kernel ? SCT_GPU_TIME : SCT_GPU_COPY_TIME) - SCT_GPU_TIME] += span.end - span.start;
      amounts[SCT_GPU_BUSY - SCT_GPU_TIME] += busy;
      amounts[SCT_GPU_COPY_BYTES - SCT_GPU_TIME] += (int64_t)activity->bytes;
    }
    if (!open) break;
  }
}

static void charge_idle(const struct sct_slot *slot, int64_t nanoseconds) {
  account_of(slot, SCT_TIMER_SUMS)->amounts[SCT_GPU_IDLE - SCT_GPU_TIME] += nanoseconds;
}

static void idle_up_to(int64_t end, const struct sct_clock_pair *clocks, sct_spans *newly_active) {
  struct sct_span passed = {sct_ledger.idle_until,
                            end > sct_ledger.idle_until ? end : sct_ledger.idle_until};
  sct_charge_idle_time(passed, newly_active, clocks, charge_idle);
  sct_ledger.idle_until = passed.end;
}

void sct_ledger_catch_up(void) {
  struct sct_clock_pair clocks = sct_pair_clocks();
  idle_up_to(clocks.nanoseconds, &clocks, &(sct_spans){0});
}

struct entering {
  const struct sct_gpu_activity *batch;
  size_t count, done;
  sct_submission_finder *find;
  sct_spans newly_active;
};

static void enter_batch(void *argument) {
  struct entering *job = argument;
  struct sct_clock_pair clocks = sct_pair_clocks();
  int64_t end = 0;
  sct_ledger_follow_resets();
  for (; job->done < job->count; job->done++) {
    const struct sct_gpu_activity *activity = &job->batch[job->done];
    struct sct_submission submission;
    if (!activity->start || activity->end < activity->start) {
      sct_ledger.dropped++;
      continue;
    }
    /* What was submitted unseen belongs to the program, if it ran in the measured time. */
    if (!job->find(activity->submission, &submission)) {
      uint64_t at = sct_ticks_at(&clocks, (int64_t)activity->start);
      submission = (struct sct_submission){NULL, at >= sct_registry.started ? at : 0};
    }
    enter(activity, submission, &job->newly_active);
    if ((int64_t)activity->end > end) end = (int64_t)activity->end;
  }
  idle_up_to(end, &clocks, &job->newly_active);
}

void sct_ledger_enter(const struct sct_gpu_activity *batch, size_t count,
                      sct_submission_finder *find) {
  struct entering job = {batch, count, .find = find};
  SCT_DEFER_SIGNALS;
  pthread_mutex_lock(&sct_ledger.mutex);
  if (sct_registry.life == SCT_ACTIVE && !sct_try(enter_batch, &job))
    sct_ledger.dropped += count - job.done;
  pthread_mutex_unlock(&sct_ledger.mutex);
  free(job.newly_active.at);
}

void sct_ledger_clear(void) {
  pthread_mutex_lock(&sct_ledger.mutex);
  SCT_EACH (device, sct_ledger.devices) {
    free(device->kernels.kept.at);
    free(device->all.kept.at);
  }
  sct_ledger.devices.count = sct_ledger.accounts.count = 0;
  free(sct_ledger.activity.kept.at);
  sct_ledger.activity = (struct sct_union){0};
  sct_map_free(&sct_ledger.index);
  sct_names_free(&sct_ledger.names);
  sct_ledger.active_time = sct_ledger.idle_until = 0;
  sct_ledger.dropped = 0;
  pthread_mutex_unlock(&sct_ledger.mutex);
}
