#include "intercept/gpu/driver_calls.h"

#include "intercept/gpu/cupti_library.h"
#include "intercept/process/errno_kept.h"

#include <string.h>

enum { SUBMITS = 1, WAITS = 2, MAY_WAIT = 4 };
/* An asynchronous copy waits if the host's memory is pageable. To queue one takes far less. */
enum { LONGEST_QUEUEING_NS = 50000 };
/* CUPTI 13 numbers about 800 calls, and the one that is loaded may be newer than our headers. */
enum { CALLS = 2048 };

static unsigned char behaviours[CALLS];
static _Atomic(const struct sct_gpu_hooks *) core;
static CUpti_SubscriberHandle subscriber;

static bool starts_with(const char *name, const char *start) {
  return strncmp(name, start, strlen(start)) == 0;
}

/* Names may end in a version, or in a mark for the per-thread default stream: _v2, _ptsz. */
static bool is_call(const char *name, const char *call) {
  return starts_with(name, call) && strcspn(name, "_") == strlen(call);
}

static unsigned char behaviour_of(const char *name) {
  if (starts_with(name, "cuMemcpy")) return SUBMITS | (strstr(name, "Async") ? MAY_WAIT : WAITS);
  if (starts_with(name, "cuLaunch")) return is_call(name, "cuLaunchHostFunc") ? 0 : SUBMITS;
  if (starts_with(name, "cuMemset") || is_call(name, "cuGraphLaunch")) return SUBMITS;
  bool waits = is_call(name, "cuCtxSynchronize") || is_call(name, "cuStreamSynchronize") ||
               is_call(name, "cuEventSynchronize") || is_call(name, "cuMemFree") ||
               is_call(name, "cuMemFreeHost");
  return waits ? WAITS : 0;
}

static void CUPTIAPI on_call(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                             const void *data) {
  (void)unused;
  static _Thread_local bool waiting;
  static _Thread_local uint64_t entered_at;
  const struct sct_gpu_hooks *hooks = core;
  if (!hooks || domain != CUPTI_CB_DOMAIN_DRIVER_API || id >= CALLS) return;
  SCT_KEEP_ERRNO;
  const CUpti_CallbackData *call = data;
  int behaviour = behaviours[id];
  if (call->callbackSite == CUPTI_API_ENTER) {
    if (behaviour & SUBMITS) hooks->submit(call->correlationId);
    if (behaviour & WAITS && !waiting) waiting = hooks->wait_begin();
    if (behaviour & MAY_WAIT) entered_at = hooks->now();
  } else if (behaviour & WAITS && waiting) {
    waiting = false;
    hooks->wait_end();
  } else if (behaviour & MAY_WAIT && entered_at) {
    uint64_t taken = hooks->now() - entered_at;
    entered_at = 0;
    if (taken > LONGEST_QUEUEING_NS) hooks->waited(taken);
  }
}

const char *sct_driver_calls_follow(const struct sct_gpu_hooks *hooks) {
  const char *why = SCT_CUPTI_TRY(Subscribe, &subscriber, on_call, NULL);
  if (why) return why;
  for (CUpti_CallbackId id = 1; id < CALLS && !why; id++) {
    const char *name = NULL;
    if (sct_cupti.GetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name)
      continue;
    behaviours[id] = behaviour_of(name);
    if (behaviours[id])
      why = SCT_CUPTI_TRY(EnableCallback, 1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  if (why)
    sct_driver_calls_unsubscribe();
  else
    core = hooks;
  return why;
}

void sct_driver_calls_unsubscribe(void) {
  core = NULL;
  sct_cupti.Unsubscribe(subscriber);
}

void sct_driver_calls_ignore(void) { core = NULL; }
