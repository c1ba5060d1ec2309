/* Losses of the devices: waiting for the host, and copies that no kernel hides. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"

#include <math.h>
#include <string.h>

/* For each path, a metric of the mean rank with a GPU, without the children's. To be freed. */
static double *own_amounts(const struct sct_evidence *evidence, int metric) {
  const struct sct_profile *profile = evidence->profile;
  double *own = sct_alloc(profile->paths.count, sizeof *own), ranks = 0;
  SCT_EACH (host, profile->hosts) {
    double users = 0;
    SCT_EACH (device, host->devices) users += device->ranks;
    ranks += fmin(users, fmax(1, host->ranks));
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    double amount = sct_amount_or(&profile->paths.at[path].values, metric, 0) / fmax(1, ranks);
    int around = sct_enclosing_path(profile, path, evidence->program);
    own[path] += amount;
    if (around >= 0) own[around] -= amount;
  }
  return own;
}

/* Ranks that share a device see it idle for longer than it is, so their sum is scaled down to what
 * the devices have `lost`. */
static void scale_down(const struct sct_evidence *evidence, double *own, double lost) {
  double sum = 0;
  for (size_t i = 0; i < evidence->profile->paths.count; i++) sum += own[i] = fmax(0, own[i]);
  for (size_t i = 0; sum > lost && i < evidence->profile->paths.count; i++) own[i] *= lost / sum;
}

static bool starts_or_ends(const struct sct_frame *frame) {
  static const char *const calls[] = {"cuInit",         "cuDevicePrimaryCtx",   "cuCtxCreate",
                                      "cuCtxDestroy",   "cuModuleLoad",         "cuLibraryLoad",
                                      "__cuda_CallJit", "PyImport_ImportModule"};
  for (size_t i = 0; frame->code.name && i < SCT_LENGTH(calls); i++)
    if (strncmp(frame->code.name, calls[i], strlen(calls[i])) == 0) return true;
  return false;
}

/* Of the mean rank, by its samples. */
static double setting_up(const struct sct_path *path) {
  double seconds = 0;
  bool *is_inside = sct_alloc(path->frames.count, sizeof *is_inside);
  SCT_EACH (frame, path->frames) {
    bool is_counted = frame->parent >= 0 && is_inside[frame->parent];
    is_inside[frame - path->frames.at] = is_counted || starts_or_ends(frame);
    if (!is_counted && starts_or_ends(frame)) seconds += sct_frame_seconds(frame);
  }
  free(is_inside);
  return seconds / fmax(1, path->time.count);
}

static void diagnose_idling(struct sct_evidence *evidence, double lost) {
  size_t count = evidence->profile->paths.count;
  double *own = own_amounts(evidence, SCT_GPU_IDLE);
  /* While the host is in MPI or writes files, those are the cause, and are named already. */
  for (size_t i = 0; evidence->busiest && i < count; i++) {
    const struct sct_class_times *times = &evidence->busiest->times[i];
    own[i] -= (times->wait.sum + times->io.sum) / evidence->busiest->sum.time.count;
  }
  scale_down(evidence, own, lost);
  for (size_t i = sct_add_losses(evidence, SCT_IDLE_GPU, own); i < evidence->losses.count; i++) {
    struct sct_loss *loss = &evidence->losses.at[i];
    if (loss->path >= 0 &&
        setting_up(&evidence->profile->paths.at[loss->path]) >= loss->seconds / 2) {
      sct_append(&loss->text, ": the program and CUDA take that long to start and to end.");
      loss->advice = sct_copy("A longer run pays this only once.");
      loss->is_explained = true;
      continue;
    }
    sct_append(&loss->text, ": the device has nothing to do while the host works.");
    loss->advice =
        sct_copy("Move that work to the GPU, or launch kernels before it so that the two overlap.");
  }
  free(own);
}

static void diagnose_copies(struct sct_evidence *evidence, double lost) {
  double *own = own_amounts(evidence, SCT_GPU_COPY_TIME);
  scale_down(evidence, own, lost);
  for (size_t i = sct_add_losses(evidence, SCT_GPU_COPIES, own); i < evidence->losses.count; i++) {
    struct sct_loss *loss = &evidence->losses.at[i];
    const sct_values *values = &evidence->profile->paths.at[loss->path].values;
    double bytes = sct_amount_or(values, SCT_GPU_COPY_BYTES, 0);
    sct_append(&loss->text, ": %s at %s, while no kernel runs.", sct_quantity(bytes, "B").text,
               sct_quantity(bytes / sct_amount_or(values, SCT_GPU_COPY_TIME, NAN), "B/s").text);
    loss->advice =
        sct_copy("Keep the data on the device, or copy from pinned memory on a stream of its own.");
  }
  free(own);
}

/* Between ranks, uneven devices show as the imbalance of the hosts that wait for them. */
static void diagnose_uneven_devices(struct sct_evidence *evidence,
                                    const struct sct_device_efficiency *efficiency) {
  double lost = efficiency->lost[SCT_DEVICE_LOAD_BALANCE];
  if (evidence->profile->run.ranks > 1 || lost < evidence->least) return;
  struct sct_loss *loss =
      sct_add_summed_loss(evidence, SCT_IMBALANCE, evidence->program, lost, NAN);
  sct_append(&loss->text, ": the mean GPU runs kernels for only %s as long as the busiest.",
             sct_percent(efficiency->of[SCT_DEVICE_LOAD_BALANCE]).text);
  loss->advice = sct_copy("Share the kernels more evenly among the GPUs.");
}

void sct_diagnose_gpus(struct sct_evidence *evidence) {
  struct sct_device_efficiency efficiency = sct_device_efficiency_of(evidence->profile);
  if (!efficiency.devices) return;
  diagnose_uneven_devices(evidence, &efficiency);
  diagnose_idling(evidence, efficiency.lost[SCT_DEVICE_ORCHESTRATION]);
  diagnose_copies(evidence, efficiency.lost[SCT_DEVICE_COMMUNICATION]);
}
