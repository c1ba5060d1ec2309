/* Stands in for libcuda: streams run their work in order, and side by side with each other. */
#include "stand_in.h"

#include <cupti.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Only one thread at a time submits to a stream. */
static _Atomic int64_t busy_until[DEVICES * STREAMS_PER_DEVICE];
static _Atomic uint32_t last_correlation;
static struct {
  bool capturing;
  int count;
  const char *kernels[16];
  int64_t durations[16];
} graph;

static int64_t next_launch_takes, longest_backlog;

static struct call enter(struct call call) {
  call.correlation = ++last_correlation;
  cupti_call(&call, false);
  return call;
}

static void leave(struct call *call) { cupti_call(call, true); }

#define CALL(name, ...)                                                                            \
  __attribute__((cleanup(leave))) struct call call = enter(                                        \
      (struct call){CUPTI_CB_DOMAIN_DRIVER_API, CUPTI_DRIVER_TRACE_CBID_##name, __VA_ARGS__})

static void sleep_until(int64_t end) {
  struct timespec time = {end / 1000000000, end % 1000000000};
  while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, NULL) == EINTR) continue;
}

void host_work(int64_t duration) { sleep_until(stand_in_now() + duration); }

static void block_until(int64_t end) {
  sleep_until(end);
  cupti_deliver_some();
}

static void enqueue(struct work work, int64_t duration) {
  int64_t now = stand_in_now(), free_at = busy_until[work.stream];
  work.start = now > free_at ? now : free_at;
  busy_until[work.stream] = work.end = work.start + duration;
  cupti_record(work);
}

void gpu_init(void) {
  const char *path = getenv("CUDA_INJECTION64_PATH");
  void *tool = path ? dlopen(path, RTLD_NOW) : NULL;
  int (*initialize)(void) = tool ? (int (*)(void))dlsym(tool, "InitializeInjection") : NULL;
  if (initialize) initialize();
}

void gpu_slow_next_launch(int64_t duration) { next_launch_takes = duration; }
void gpu_limit_queue(int64_t backlog) { longest_backlog = backlog; }

static void prepare_launch(int stream) {
  if (next_launch_takes) {
    host_work(next_launch_takes);
    next_launch_takes = 0;
  }
  if (longest_backlog && busy_until[stream] - longest_backlog > stand_in_now())
    sleep_until(busy_until[stream] - longest_backlog);
}

void gpu_launch(int stream, const char *name, int64_t duration) {
  CALL(cuLaunchKernel, .kernel = name);
  prepare_launch(stream);
  if (graph.capturing) {
    graph.kernels[graph.count] = name;
    graph.durations[graph.count++] = duration;
  } else {
    enqueue((struct work){name, call.correlation, stream}, duration);
  }
}

void gpu_launch_unseen(int stream, const char *name, int64_t duration) {
  enqueue((struct work){name, ++last_correlation, stream}, duration);
}

void gpu_launch_wrongly(void) {
  CALL(cuLaunchKernel, .kernel = "wrong");
  call.result = CUDA_ERROR_INVALID_VALUE;
}

void gpu_begin_capture(void) {
  CALL(cuStreamBeginCapture_v2);
  graph.capturing = true;
}

void gpu_end_capture(void) {
  CALL(cuStreamEndCapture);
  graph.capturing = false;
}

void gpu_launch_graph(int stream) {
  CALL(cuGraphLaunch);
  prepare_launch(stream);
  for (int i = 0; i < graph.count; i++)
    enqueue((struct work){graph.kernels[i], call.correlation, stream}, graph.durations[i]);
}

void gpu_copy(int stream, int64_t bytes) {
  CALL(cuMemcpyDtoH_v2);
  enqueue((struct work){NULL, call.correlation, stream, .bytes = bytes}, bytes / COPIED_PER_NS);
  block_until(busy_until[stream]);
}

void gpu_copy_async(int stream, int64_t bytes) {
  CALL(cuMemcpyDtoHAsync_v2);
  enqueue((struct work){NULL, call.correlation, stream, .bytes = bytes}, bytes / COPIED_PER_NS);
}

void gpu_wait_for_stream(int stream) {
  CALL(cuStreamSynchronize);
  block_until(busy_until[stream]);
}

void gpu_wait_for_device(int device) {
  CALL(cuCtxSynchronize);
  for (int i = 0; i < STREAMS_PER_DEVICE; i++)
    sleep_until(busy_until[device * STREAMS_PER_DEVICE + i]);
  cupti_deliver_some();
}

static bool answer_query(struct call *call, int stream) {
  call->result = busy_until[stream] > stand_in_now() ? CUDA_ERROR_NOT_READY : CUDA_SUCCESS;
  return call->result == CUDA_SUCCESS;
}

bool gpu_query_stream(int stream) {
  CALL(cuStreamQuery_ptsz);
  return answer_query(&call, stream);
}

bool gpu_query_event(int stream) {
  CALL(cuEventQuery);
  return answer_query(&call, stream);
}

static void destroy_context(void) {
  cupti_destroy_context();
  for (int stream = 0; stream < DEVICES * STREAMS_PER_DEVICE; stream++) busy_until[stream] = 0;
}

void gpu_reset(void) {
  __attribute__((cleanup(leave), unused)) struct call of_runtime = enter(
      (struct call){CUPTI_CB_DOMAIN_RUNTIME_API, CUPTI_RUNTIME_TRACE_CBID_cudaDeviceReset_v3020});
  CALL(cuDevicePrimaryCtxReset_v2);
  destroy_context();
}

void gpu_destroy_context(void) {
  CALL(cuCtxDestroy_v2);
  destroy_context();
}

/* The rest is what a tool may look for in the driver. */

CUresult cuDriverGetVersion(int *version) {
  *version = stand_in_driver_version();
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  if (cupti_is_handing_over()) {
    fputs("a tool has called the driver while CUPTI held its lock\n", stderr);
    abort();
  }
  if (device >= DEVICES) return CUDA_ERROR_INVALID_DEVICE;
  memset(uuid, 0xa0 + device, sizeof *uuid);
  return CUDA_SUCCESS;
}

static CUresult refuse_to_wait(void) {
  fputs("a tool has made the program wait for the device\n", stderr);
  abort();
}

CUresult cuCtxSynchronize(void) { return refuse_to_wait(); }
CUresult cuStreamSynchronize(CUstream stream) { return refuse_to_wait(); }
CUresult cuEventSynchronize(CUevent event) { return refuse_to_wait(); }
