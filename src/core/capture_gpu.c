/* The GPU time of a capture, or the reason why there is none. */
#include "base/diagnostics.h"
#include "core/gpu.h"
#include "core/gpu_ledger.h"
#include "core/slot_state.h"
#include "core/taking.h"
#include "hooks/cuda.h"
#include "sources/clock.h"

#include <math.h>
#include <string.h>
#include <time.h>

static void take_kernel(struct sct_taking *taking, const struct sct_gpu_account *account) {
  struct sct_detail detail = {
      .kind = SCT_KERNEL, .rest = account->kernel == SCT_OTHER_KERNELS, .calls = account->launches};
  if (!detail.rest)
    detail.code.name = sct_intern(taking->profile, sct_ledger.names.texts.at[account->kernel]);
  sct_taking_add_detail(taking, sct_taking_path_around(taking, account->slot), detail,
                        1e-9 * (double)account->amounts[0]);
}

static void take_sums(struct sct_taking *taking, const struct sct_gpu_account *account) {
  const struct sct_slot *slot = account->slot ? account->slot : taking->program_slot;
  if (!slot) return;
  double time = sct_seconds(sct_slot_state_of(slot).sum);
  for (int metric = SCT_GPU_TIME; metric <= SCT_GPU_IDLE; metric++) {
    double amount =
        (double)account->amounts[metric - SCT_GPU_TIME] / (metric == SCT_GPU_COPY_BYTES ? 1 : 1e9);
    if (metric == SCT_GPU_IDLE)
      amount = account->slot ? fmin(amount, time) : time - 1e-9 * (double)sct_ledger.active_time;
    if (amount > 0) sct_taking_book(taking, account->slot, sct_value_of(metric, amount));
  }
}

static void take_ledger(void *argument) {
  struct sct_taking *taking = argument;
  sct_ledger_follow_resets();
  /* A snapshot may find a long kernel at work, of which there is no record yet. */
  if (sct_ledger.devices.count && !taking->request->from_outside) sct_ledger_catch_up();
  SCT_EACH (account, sct_ledger.accounts) {
    if (sct_account_is_void(account)) continue;
    if (account->kernel == SCT_TIMER_SUMS)
      take_sums(taking, account);
    else
      take_kernel(taking, account);
  }
  SCT_EACH (device, sct_ledger.devices)
    if (device->active_time)
      *SCT_PUSH(taking->process->devices) = (struct sct_device){
          sct_intern(taking->profile, sct_ledger.names.texts.at[device->id]), 1,
          1e-9 * (double)device->kernel_time, 1e-9 * (double)device->active_time};
}

static const char *why_unmeasured(struct sct_taking *taking) {
  if (sct_gpu_obstacle() || taking->request->from_outside) return sct_gpu_obstacle();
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

void sct_take_gpu_time(struct sct_taking *taking) {
  if (!sct_gpu_is_measured()) {
    taking->profile->run.no_gpu = sct_intern(taking->profile, why_unmeasured(taking));
    return;
  }
  if (!taking->request->from_outside) sct_gpu_flush();
  SCT_DEFER_SIGNALS;
  /* The thread that holds the lock may have crashed, and be waiting for this snapshot. */
  if (pthread_mutex_timedlock(&sct_ledger.mutex, &(struct timespec){.tv_sec = time(NULL) + 3}))
    return;
  bool complete = sct_try(take_ledger, taking);
  pthread_mutex_unlock(&sct_ledger.mutex);
  if (!complete) sct_warn("memory ran out, so the report lacks some GPU time");
  taking->profile->run.gpu_dropped = sct_ledger.dropped;
  if (sct_ledger.dropped)
    sct_warn("%llu records of GPU kernels or copies were dropped, so GPU times are too low",
             (unsigned long long)sct_ledger.dropped);
}
