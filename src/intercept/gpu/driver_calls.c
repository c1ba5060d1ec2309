/* Follows the driver's calls that submit work or wait for it, on the threads that make them, and
 * what else CUPTI tells its subscriber. */

#include "intercept/gpu/cupti_library.h"
#include "intercept/gpu/records.h"

#include <cupti.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Tells how much of a call that only queues work was a wait for the device. A launch blocks while
 * the driver's queue is full, and an asynchronous copy if the host's memory is pageable. */

/* To queue a kernel or a copy takes far less. */
enum { LONGEST_QUEUEING_NS = 50000 };
/* A prime, as the keys are aligned addresses. */
enum { REMEMBERED = 16381, MOST_PROBES = 8 };

/* A kernel or a graph that has been launched before. Threads that race here can only take a launch
 * for the first one, which counts as work. */
static struct launched {
  _Atomic uintptr_t key;
  _Atomic uint64_t quickest;
} launched[REMEMBERED];

/* NULL the first time, when the host loads the kernel or uploads the graph, which is work. */
static struct launched *recall(uintptr_t key, uint64_t taken) {
  struct launched *entry = NULL;
  for (uintptr_t probe = 0; probe < MOST_PROBES; probe++) {
    entry = &launched[(key + probe) % REMEMBERED];
    uintptr_t found = entry->key;
    if (found == key) return entry;
    if (!found) break;
  }
  entry->quickest = taken;
  entry->key = key;
  return NULL;
}

/* Each gets the nanoseconds that the call took, and returns those that it waited. Any thread may
 * call them, and they take no lock. */
static uint64_t wait_in_copy(uint64_t taken) { return taken > LONGEST_QUEUEING_NS ? taken : 0; }

static uint64_t wait_in_launch(const CUpti_CallbackData *call, uint64_t taken) {
  /* Each context loads a kernel for itself. A call that fills memory names no kernel. */
  const char *name = call->symbolName ? call->symbolName : call->functionName;
  bool is_loaded = recall((uintptr_t)name + (uintptr_t)call->context, taken);
  return is_loaded && taken > LONGEST_QUEUEING_NS ? taken : 0;
}

/* To queue a large graph takes long, so its quickest launch is the measure. */
static uint64_t wait_in_graph_launch(const CUpti_CallbackData *call, uint64_t taken) {
  const cuGraphLaunch_params *parameters = call->functionParams;
  struct launched *graph = parameters ? recall((uintptr_t)parameters->hGraph, taken) : NULL;
  if (!graph) return 0;
  uint64_t quickest = graph->quickest;
  if (taken < quickest) graph->quickest = taken;
  return taken > 2 * quickest + LONGEST_QUEUEING_NS ? taken - quickest : 0;
}

enum behaviour {
  IGNORED,
  LAUNCHES,
  LAUNCHES_GRAPH,
  QUEUES_COPY,
  COPIES, /* and waits for the copy */
  WAITS,
  POLLS,
  BEGINS_CAPTURE,
  ENDS_CAPTURE,
  MAY_DESTROY_CONTEXT,
};

/* CUPTI 13 numbers about 800 calls, and the one that is loaded may be newer than our headers. */
enum { CALLS = 2048 };

static unsigned char behaviours[CALLS];
static _Atomic(const struct sct_gpu_hooks *) core;
static CUpti_SubscriberHandle subscriber;
/* Streams whose work goes into a graph, and does not run. */
static atomic_int captures;

static _Thread_local struct {
  bool waiting;     /* wait_end is due */
  bool poll_missed; /* its last call was a poll that found the work unfinished */
  uint64_t began_queueing;
} thread;

/* The runtime makes these calls too, as cuStreamQuery for cudaStreamQuery. */
static enum behaviour behaviour_of(const char *name) {
  /* The first that begins the name counts. The rest is a variant, or a version such as _v2. */
  static const struct {
    const char *start;
    enum behaviour behaviour;
  } calls[] = {{"cuLaunchHostFunc", IGNORED},
               {"cuLaunch", LAUNCHES},
               {"cuMemset", LAUNCHES},
               {"cuGraphLaunch", LAUNCHES_GRAPH},
               {"cuMemcpy", COPIES},
               {"cuCtxSynchronize", WAITS},
               {"cuStreamSynchronize", WAITS},
               {"cuEventSynchronize", WAITS},
               {"cuMemFreeAsync", IGNORED},
               {"cuMemFree", WAITS},
               {"cuStreamQuery", POLLS},
               {"cuEventQuery", POLLS},
               {"cuStreamBeginCapture", BEGINS_CAPTURE},
               {"cuStreamEndCapture", ENDS_CAPTURE},
               {"cuCtxDestroy", MAY_DESTROY_CONTEXT},
               {"cuDevicePrimaryCtxReset", MAY_DESTROY_CONTEXT},
               {"cuDevicePrimaryCtxRelease", MAY_DESTROY_CONTEXT}};
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++)
    if (strncmp(name, calls[i].start, strlen(calls[i].start)) == 0)
      return calls[i].behaviour == COPIES && strstr(name, "Async") ? QUEUES_COPY
                                                                   : calls[i].behaviour;
  return IGNORED;
}

static bool queues(enum behaviour behaviour) {
  return behaviour == LAUNCHES || behaviour == LAUNCHES_GRAPH || behaviour == QUEUES_COPY;
}

static bool submits(enum behaviour behaviour) { return queues(behaviour) || behaviour == COPIES; }
static bool blocks(enum behaviour behaviour) { return behaviour == COPIES || behaviour == WAITS; }

static void enter(const struct sct_gpu_hooks *hooks, enum behaviour behaviour,
                  const CUpti_CallbackData *call) {
  if (submits(behaviour)) {
    sct_devices_identify();
    hooks->submit(call->correlationId, behaviour == LAUNCHES_GRAPH);
    if (captures > 0) hooks->may_not_run(call->correlationId);
  }
  if (queues(behaviour)) thread.began_queueing = hooks->now();
  if (blocks(behaviour) && !thread.waiting) thread.waiting = hooks->wait_begin();
  if (behaviour == POLLS && !thread.waiting) thread.waiting = hooks->poll_begin(thread.poll_missed);
  if (behaviour == MAY_DESTROY_CONTEXT) sct_records_flush();
}

static void end_queueing(const struct sct_gpu_hooks *hooks, enum behaviour behaviour,
                         const CUpti_CallbackData *call) {
  uint64_t taken = hooks->now() - thread.began_queueing;
  thread.began_queueing = 0;
  uint64_t waited = behaviour == LAUNCHES         ? wait_in_launch(call, taken)
                    : behaviour == LAUNCHES_GRAPH ? wait_in_graph_launch(call, taken)
                                                  : wait_in_copy(taken);
  if (waited) hooks->waited(waited);
}

static void leave(const struct sct_gpu_hooks *hooks, enum behaviour behaviour,
                  const CUpti_CallbackData *call) {
  const CUresult *returned = call->functionReturnValue;
  CUresult result = returned ? *returned : CUDA_SUCCESS;
  if ((blocks(behaviour) || behaviour == POLLS) && thread.waiting) {
    thread.waiting = false;
    hooks->wait_end();
  }
  thread.poll_missed = behaviour == POLLS && result == CUDA_ERROR_NOT_READY;
  if (queues(behaviour) && thread.began_queueing) end_queueing(hooks, behaviour, call);
  if (submits(behaviour) && result != CUDA_SUCCESS) hooks->may_not_run(call->correlationId);
  if (behaviour == BEGINS_CAPTURE && result == CUDA_SUCCESS) captures++;
  /* A capture that has gone wrong ends too, with an error. */
  if (behaviour == ENDS_CAPTURE && captures > 0) captures--;
}

static void CUPTIAPI on_callback(void *unused, CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void *data) {
  (void)unused;
  const struct sct_gpu_hooks *hooks = core;
  if (!hooks) return;
  SCT_KEEP_ERRNO;
  const CUpti_CallbackData *call = data;
  if (domain == CUPTI_CB_DOMAIN_DRIVER_API && id < CALLS)
    (call->callbackSite == CUPTI_API_ENTER ? enter : leave)(hooks, behaviours[id], call);
  else if (domain == CUPTI_CB_DOMAIN_RUNTIME_API && call->callbackSite == CUPTI_API_ENTER)
    sct_records_flush();
  else if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    sct_records_flush_unfinished_too();
  else if ((int)domain == SCT_CUPTI_STATE_DOMAIN)
    sct_records_give_up("CUPTI shut itself down after a fatal error");
}

static const char *enable(int domain, CUpti_CallbackId id) {
  return SCT_CUPTI_TRY(EnableCallback, 1, subscriber, (CUpti_CallbackDomain)domain, id);
}

/* A context's records are lost with it. So they are taken before a call that may destroy one, and
 * what CUPTI held back then is taken by force once it does. */
static const char *follow_endings(void) {
  const char *why =
      enable(CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020);
  if (!why) why = enable(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING);
  if (!why && sct_cupti.version >= SCT_CUPTI_12_4)
    why = enable(SCT_CUPTI_STATE_DOMAIN, SCT_CUPTI_FATAL_ERROR);
  return why;
}

const char *sct_driver_calls_follow(const struct sct_gpu_hooks *hooks) {
  const char *why = SCT_CUPTI_TRY(Subscribe, &subscriber, on_callback, NULL);
  if (why) return why;
  for (CUpti_CallbackId id = 1; id < CALLS && !why; id++) {
    const char *name = NULL;
    if (sct_cupti.GetCallbackName(CUPTI_CB_DOMAIN_DRIVER_API, id, &name) != CUPTI_SUCCESS || !name)
      continue;
    behaviours[id] = behaviour_of(name);
    if (behaviours[id] != IGNORED) why = enable(CUPTI_CB_DOMAIN_DRIVER_API, id);
  }
  if (!why) why = follow_endings();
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
