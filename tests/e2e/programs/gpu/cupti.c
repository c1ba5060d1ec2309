/* Stands in for libcupti. Like the real one, it hands records over late, out of order and on
 * another thread. The program waits for that thread, so that each run goes the same way. */
#include "stand_in.h"

#include <cupti.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_PENDING = 4096 };

static _Atomic(CUpti_CallbackFunc) subscriber;
static void *subscriber_data;
static atomic_bool wanted[CUPTI_DRIVER_TRACE_CBID_SIZE], enabled[CUPTI_ACTIVITY_KIND_COUNT];
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static CUpti_TimestampCallbackFunc tool_clock;
static atomic_int to_drop, dropped, flushes;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct work pending[MOST_PENDING];
static int pending_count;

#define NAMED(name) [CUPTI_DRIVER_TRACE_CBID_##name] = #name
static const char *const names[CUPTI_DRIVER_TRACE_CBID_SIZE] = {
    NAMED(cuLaunchKernel),       NAMED(cuGraphLaunch),       NAMED(cuMemcpyDtoH_v2),
    NAMED(cuMemcpyDtoHAsync_v2), NAMED(cuStreamSynchronize), NAMED(cuCtxSynchronize)};

static int64_t read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000 * MS + time.tv_nsec;
}

int64_t stand_in_now(void) { return read_clock(CLOCK_MONOTONIC); }

void cupti_call(uint32_t function, uint32_t correlation, bool leaving, uint64_t *kept) {
  static const uint64_t parameters[16];
  static CUresult result = CUDA_SUCCESS;
  CUpti_CallbackFunc callback = subscriber;
  if (!callback || !wanted[function]) return;
  callback(subscriber_data, CUPTI_CB_DOMAIN_DRIVER_API, function,
           &(CUpti_CallbackData){.callbackSite = leaving ? CUPTI_API_EXIT : CUPTI_API_ENTER,
                                 .functionName = names[function],
                                 .functionParams = parameters,
                                 .functionReturnValue = leaving ? &result : NULL,
                                 .correlationData = kept,
                                 .correlationId = correlation});
}

union record {
  CUpti_Activity any;
  CUpti_ActivityKernel10 kernel;
  CUpti_ActivityMemcpy6 copy;
};

struct buffer {
  uint8_t *bytes;
  size_t size, used;
};

static void hand_over(struct buffer *buffer) {
  if (buffer->bytes) complete_buffer(NULL, 0, buffer->bytes, buffer->size, buffer->used);
  *buffer = (struct buffer){0};
}

static void append(struct buffer *buffer, union record record) {
  if (buffer->used + sizeof record > buffer->size) {
    size_t most_records;
    hand_over(buffer);
    request_buffer(&buffer->bytes, &buffer->size, &most_records);
  }
  if (!buffer->bytes) {
    dropped++;
    return;
  }
  memcpy(buffer->bytes + buffer->used, &record, sizeof record);
  buffer->used += sizeof record;
}

static union record record_of(struct work work, bool ended) {
  /* The clock of the records is the calendar's, unless the tool has named another. */
  int64_t shift = tool_clock ? 0 : read_clock(CLOCK_REALTIME) - stand_in_now();
#define COMMON                                                                                     \
  .start = ended ? work.start + shift : 0, .end = ended ? work.end + shift : 0,                    \
  .deviceId = work.stream / STREAMS_PER_DEVICE, .streamId = work.stream,                           \
  .correlationId = work.correlation
  if (work.kernel)
    return (union record){
        .kernel = {.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, .name = work.kernel, COMMON}};
  return (union record){.copy = {.kind = CUPTI_ACTIVITY_KIND_MEMCPY,
                                 .copyKind = CUPTI_ACTIVITY_MEMCPY_KIND_DTOH,
                                 .bytes = work.bytes,
                                 COMMON}};
}

/* A forced flush also hands over the records of unfinished work, which have no times. */
enum share { EVERY_OTHER, ALL_ENDED, FORCED };

static void *deliver(void *argument) {
  enum share share = *(enum share *)argument;
  struct buffer buffer = {0};
  int64_t now = stand_in_now();
  int kept = 0;
  for (int i = pending_count; i-- > 0;) {
    bool ended = pending[i].end <= now;
    if (!ended && share != FORCED) continue;
    if (share == EVERY_OTHER && i % 2 == 0 && !pending[i].held_back) {
      pending[i].held_back = true;
      continue;
    }
    append(&buffer, record_of(pending[i], ended));
    pending[i].correlation = 0;
  }
  for (int i = 0; i < pending_count; i++)
    if (pending[i].correlation) pending[kept++] = pending[i];
  pending_count = kept;
  hand_over(&buffer);
  return NULL;
}

static void deliver_on_thread(enum share share) {
  pthread_t thread;
  if (!request_buffer) return;
  if (pthread_create(&thread, NULL, deliver, &share)) abort();
  pthread_join(thread, NULL);
}

static void lock_and_deliver(enum share share) {
  pthread_mutex_lock(&mutex);
  deliver_on_thread(share);
  pthread_mutex_unlock(&mutex);
}

void cupti_deliver_some(void) { lock_and_deliver(EVERY_OTHER); }

void cupti_record(struct work work) {
  if (!enabled[work.kernel ? CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL : CUPTI_ACTIVITY_KIND_MEMCPY])
    return;
  pthread_mutex_lock(&mutex);
  if (pending_count == MOST_PENDING) deliver_on_thread(ALL_ENDED);
  if (to_drop || pending_count == MOST_PENDING) {
    to_drop -= to_drop > 0;
    dropped++;
  } else {
    pending[pending_count++] = work;
  }
  pthread_mutex_unlock(&mutex);
}

void cupti_drop(int count) { to_drop = count; }
int cupti_flushes(void) { return flushes; }

static void ignore(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *call) {
}

bool cupti_subscribe_as_other_tool(void) {
  CUpti_SubscriberHandle handle;
  return cuptiSubscribe(&handle, ignore, NULL) == CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t *version) {
  *version = CUPTI_API_VERSION;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text) {
  *text = "an error of the stand-in";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                           void *data) {
  if (subscriber) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *handle = (CUpti_SubscriberHandle)&subscriber_data;
  subscriber_data = data;
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) {
  subscriber = NULL;
  for (int i = 0; i < CUPTI_DRIVER_TRACE_CBID_SIZE; i++) wanted[i] = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain domain, uint32_t id, const char **name) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API || id >= CUPTI_DRIVER_TRACE_CBID_SIZE || !names[id])
    return CUPTI_ERROR_INVALID_PARAMETER;
  *name = names[id];
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (domain != CUPTI_CB_DOMAIN_DRIVER_API) return CUPTI_SUCCESS;
  if (id >= CUPTI_DRIVER_TRACE_CBID_SIZE) return CUPTI_ERROR_INVALID_PARAMETER;
  wanted[id] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterTimestampCallback(CUpti_TimestampCallbackFunc clock) {
  /* It is too late for that once records are made. */
  for (int kind = 0; kind < CUPTI_ACTIVITY_KIND_COUNT; kind++)
    if (enabled[kind]) return CUPTI_SUCCESS;
  tool_clock = clock;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc request,
                                           CUpti_BuffersCallbackCompleteFunc complete) {
  request_buffer = request;
  complete_buffer = complete;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) {
    fputs("a tool has made the device run one kernel at a time\n", stderr);
    abort();
  }
  enabled[kind] = true;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind kind) {
  enabled[kind] = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *buffer, size_t used, CUpti_Activity **record) {
  uint8_t *next = *record ? (uint8_t *)*record + sizeof(union record) : buffer;
  if (next >= buffer + used) return CUPTI_ERROR_MAX_LIMIT_REACHED;
  *record = (CUpti_Activity *)next;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *count) {
  *count = (size_t)atomic_exchange(&dropped, 0);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  flushes++;
  lock_and_deliver(flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED ? FORCED : ALL_ENDED);
  return CUPTI_SUCCESS;
}
