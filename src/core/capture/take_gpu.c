/* The devices of a capture and their idle time, or the reason why there is no GPU time. */
#include "core/capture/parts.h"

#include "base/diagnostics.h"
#include "core/gpu/gpu.h"
#include "core/gpu/ledger.h"
#include "core/gpu/submissions.h"
#include "core/timers/registry.h"
#include "core/timers/slot_state.h"
#include "hooks/cuda.h"
#include "sources/clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

/* The share of a time that may be unknown while the time is still given. */
static const double NEGLIGIBLE = 0.01;

static double run_length(const struct sct_capture_state *capture) {
  int64_t paused = sct_paused_ticks(capture->began) - sct_registry.paused_at_start;
  return sct_seconds((int64_t)(capture->began - sct_registry.started) - paused);
}

/* Of calls that were too short to be remembered, or forgotten before the records came, one only
 * knows that the devices were neither busy nor idle for longer than in the whole run. Returns the
 * seconds that this leaves open. */
static double take_timers_idle_time(struct sct_capture_state *capture, const struct sct_slot *slot,
                                    double busy_in_run, double idle_in_run) {
  const struct sct_tally *idle =
      sct_tally_find(&sct_ledger_tallies, (struct sct_tally_key){slot, .kind = SCT_GPU_IDLE_TALLY});
  double time = sct_seconds(sct_slot_state_of(slot).sum),
         unknown = fmax(0, time - 1e-9 * sct_tally_sum(idle, SCT_LOOKED_UP)),
         charged = fmax(0, 1e-9 * sct_tally_sum(idle, SCT_IDLED)),
         least = fmax(0, charged - 1e-9 * (double)sct_ledger.overcharged) +
                 fmax(0, unknown - busy_in_run),
         most = fmin(charged + unknown, idle_in_run);
  if (most - least > NEGLIGIBLE * time) return most - least;
  if (least > 0) sct_capture_book(capture, slot, sct_value_of(SCT_GPU_IDLE, fmin(least, time)));
  return 0;
}

static void take_idle_time(struct sct_capture_state *capture) {
  sct_ledger_catch_up();
  double busy = 1e-9 * (double)sct_ledger.active_time, length = run_length(capture);
  if (capture->program_slot) {
    double idle = sct_seconds(sct_slot_state_of(capture->program_slot).sum) - busy;
    if (idle > 0) sct_capture_book(capture, NULL, sct_value_of(SCT_GPU_IDLE, idle));
  }
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      const struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
      if (!sct_is_charged_with_idle_time(slot) || !sct_capture_is_wanted(capture, slot)) continue;
      if (take_timers_idle_time(capture, slot, busy, length - busy) > NEGLIGIBLE * length &&
          !capture->request->from_outside)
        sct_warn("the GPU's idle time in timer \"%.80s\" was not measured, as its calls are too "
                 "short, or too many calls came between the GPU's records",
                 sct_timer_entry(slot->timer)->name);
    }
}

static void take_device(struct sct_capture_state *capture, const struct sct_gpu_device *device) {
  char name[SCT_GPU_NAME_BYTES];
  sct_gpu_name_device(device->number, name);
  *SCT_PUSH(capture->process->devices) =
      (struct sct_device){sct_intern(capture->profile, name), 1, 1e-9 * (double)device->kernel_time,
                          1e-9 * (double)device->active_time, device->occupancy};
}

static void take_ledger(void *argument) {
  struct sct_capture_state *capture = argument;
  const struct sct_run *run = &capture->profile->run;
  sct_ledger_follow_resets();
  /* Where records are missing, a device only seems to idle. */
  if (sct_ledger.devices.count && !run->no_gpu && !run->gpu_dropped) take_idle_time(capture);
  SCT_EACH (device, sct_ledger.devices)
    if (device->active_time) take_device(capture, device);
}

static const char *missing_since(struct sct_capture_state *capture, uint64_t ticks,
                                 const char *why) {
  char text[400];
  double seconds = fmax(0, sct_seconds((int64_t)(ticks - sct_registry.started)));
  snprintf(text, sizeof text, "from %.3f s into the run of rank %d on, %s", seconds,
           capture->request->rank, why);
  return sct_intern(capture->profile, text);
}

/* NULL, or from when on and why records are missing. `has_all` says that the backend holds none. */
static const char *why_incomplete(struct sct_capture_state *capture, bool has_all) {
  const char *obstacle = sct_gpu_obstacle();
  /* If it holds none, work that a later record has passed by made no record, like an empty copy. */
  struct sct_unanswered missing = sct_submissions_unanswered(capture->began, has_all && !obstacle);
  if (obstacle)
    return missing_since(capture, missing.count ? missing.since : sct_ledger.last_end, obstacle);
  if (missing.count <= sct_ledger.dropped) return NULL;
  if (has_all)
    return missing_since(capture, missing.since,
                         "no records came, as happens when another profiler takes them");
  if (!capture->request->from_outside)
    return missing_since(capture, missing.since,
                         "the records were held back at the report, by work that was still "
                         "running or by another profiler; wait for the device before a report");
  /* A snapshot of a busy device always lacks the last few. */
  bool matters =
      sct_seconds((int64_t)(capture->began - missing.since)) > NEGLIGIBLE * run_length(capture);
  return matters ? missing_since(capture, missing.since, "the records had not come by the snapshot")
                 : NULL;
}

static const char *why_unmeasured(struct sct_capture_state *capture) {
  if (sct_gpu_obstacle() || capture->request->from_outside) return sct_gpu_obstacle();
  if (sct_has_loaded("libamdhip64.so") || sct_has_loaded("libze_intel_gpu.so"))
    return "only NVIDIA's devices can be measured";
  /* MPI may load the driver and never start it. If it starts, it loads the backend that it was told
   * of. */
  const char *backend = getenv(SCT_CUDA_VARIABLE);
  if (!sct_has_loaded("libcuda.so") || (backend && strstr(backend, "libsct"))) return NULL;
  if (backend && *backend) return "another tool holds " SCT_CUDA_VARIABLE;
  return sct_registry.under_sct_run || getenv("SCT_GPU")
             ? "either SCT_GPU turned it off, or libsct was built without the CUDA toolkit"
             : "use sct run, or set SCT_GPU=1";
}

void sct_take_gpu_time(struct sct_capture_state *capture) {
  if (!sct_gpu_is_measured()) {
    capture->profile->run.no_gpu = sct_intern(capture->profile, why_unmeasured(capture));
    return;
  }
  bool has_all = !capture->request->from_outside && sct_gpu_flush();
  capture->profile->run.no_gpu = why_incomplete(capture, has_all);
  capture->profile->run.gpu_dropped = sct_ledger.dropped;
  SCT_DEFER_SIGNALS;
  /* The thread that holds the lock may have crashed, and be waiting for this snapshot. */
  if (pthread_mutex_timedlock(&sct_ledger.mutex, &(struct timespec){.tv_sec = time(NULL) + 3}))
    return;
  bool complete = sct_try(take_ledger, capture);
  pthread_mutex_unlock(&sct_ledger.mutex);
  if (!complete) sct_warn("memory ran out, so the report lacks some GPU time");
  if (sct_ledger.dropped)
    sct_warn("%llu records of GPU kernels or copies were dropped, so GPU times are too low",
             (unsigned long long)sct_ledger.dropped);
}
