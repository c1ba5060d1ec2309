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

struct call {
  uint32_t function, correlation;
  uint64_t kept;
};

static struct call enter(uint32_t function) {
  struct call call = {function, ++last_correlation, 0};
  cupti_call(function, call.correlation, false, &call.kept);
  return call;
}

static void leave(struct call *call) {
  cupti_call(call->function, call->correlation, true, &call->kept);
}

#define CALL(name)                                                                                 \
  __attribute__((cleanup(leave))) struct call call = enter(CUPTI_DRIVER_TRACE_CBID_##name)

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

void gpu_launch(int stream, const char *name, int64_t duration) {
  CALL(cuLaunchKernel);
  if (graph.capturing) {
    graph.kernels[graph.count] = name;
    graph.durations[graph.count++] = duration;
  } else {
    enqueue((struct work){name, call.correlation, stream}, duration);
  }
}

void gpu_begin_capture(void) { graph.capturing = true; }
void gpu_end_capture(void) { graph.capturing = false; }

void gpu_launch_graph(int stream) {
  CALL(cuGraphLaunch);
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

/* The rest is what a tool may look for in the driver. */

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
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
