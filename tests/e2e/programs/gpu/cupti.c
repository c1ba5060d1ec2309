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

enum { MOST_PENDING = 1 << 17, USUALLY_PENDING = 4096, MOST_HELD = 1024 };
enum { CUDA_12_4 = 22, CUDA_12_9 = 27, CUDA_13_0 = 130000 };

static _Atomic(CUpti_CallbackFunc) subscriber;
static void *subscriber_data;
static atomic_bool wanted[CUPTI_CB_DOMAIN_SIZE][CUPTI_DRIVER_TRACE_CBID_SIZE];
static atomic_bool enabled[CUPTI_ACTIVITY_KIND_COUNT], has_shut_down, shares_buffers;
static _Thread_local bool handing_over;
static CUpti_BuffersCallbackRequestFunc request_buffer;
static CUpti_BuffersCallbackCompleteFunc complete_buffer;
static CUpti_TimestampCallbackFunc tool_clock;
static atomic_int to_drop, dropped, flushes;

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct work pending[MOST_PENDING];
static int pending_count, pending_limit = USUALLY_PENDING;

#define NAMED(name) [CUPTI_DRIVER_TRACE_CBID_##name] = #name
static const char *const names[CUPTI_DRIVER_TRACE_CBID_SIZE] = {
    NAMED(cuLaunchKernel),       NAMED(cuGraphLaunch),       NAMED(cuMemcpyDtoH_v2),
    NAMED(cuMemcpyDtoHAsync_v2), NAMED(cuStreamSynchronize), NAMED(cuCtxSynchronize),
    NAMED(cuStreamQuery_ptsz),   NAMED(cuEventQuery),        NAMED(cuStreamBeginCapture_v2),
    NAMED(cuStreamEndCapture),   NAMED(cuCtxDestroy_v2),     NAMED(cuDevicePrimaryCtxReset_v2)};

static int setting(const char *name, int otherwise) {
  const char *value = getenv(name);
  return value ? atoi(value) : otherwise;
}

static int version, driver_version, new_layout;

__attribute__((constructor)) static void read_settings(void) {
  version = setting("STAND_IN_CUPTI", CUDA_13_0);
  driver_version = setting("STAND_IN_DRIVER", 13000);
  new_layout = setting("STAND_IN_NEW_LAYOUT", 0);
  shares_buffers = version < CUDA_13_0;
}

int stand_in_driver_version(void) { return driver_version; }
bool cupti_is_handing_over(void) { return handing_over; }

static void crash(const char *why) {
  fprintf(stderr, "%s\n", why);
  abort();
}

/* Its soname is that of CUDA 13. */
static void need_driver(void) {
  if (driver_version < 13000) crash("CUPTI was called with a driver that it cannot use");
}

static int64_t read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1000 * MS + time.tv_nsec;
}

int64_t stand_in_now(void) { return read_clock(CLOCK_MONOTONIC); }

static void tell(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  CUpti_CallbackFunc callback = subscriber;
  if (callback && wanted[domain][id]) callback(subscriber_data, domain, id, data);
}

void cupti_call(struct call *call, bool leaving) {
  static const uint64_t parameters[16] = {1};
  bool of_driver = call->domain == CUPTI_CB_DOMAIN_DRIVER_API;
  tell(call->domain, call->function,
       &(CUpti_CallbackData){.callbackSite = leaving ? CUPTI_API_EXIT : CUPTI_API_ENTER,
                             .functionName = of_driver ? names[call->function] : "cudaDeviceReset",
                             .symbolName = call->kernel,
                             .functionParams = parameters,
                             .functionReturnValue = leaving ? &call->result : NULL,
                             .correlationData = &call->kept,
                             .correlationId = call->correlation});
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

/* These stand for the buffers that hold the pending records. Only a flush brings them back. */
static struct buffer held[MOST_HELD];
static int held_count, flush_round = 1;

static void hand_over(struct buffer *buffer) {
  handing_over = true;
  if (buffer->bytes) complete_buffer(NULL, 0, buffer->bytes, buffer->size, buffer->used);
  handing_over = false;
  *buffer = (struct buffer){0};
}

static bool borrow(struct buffer *buffer) {
  size_t most_records;
  request_buffer(&buffer->bytes, &buffer->size, &most_records);
  if (!buffer->bytes && version < CUDA_12_9) crash("an old CUPTI was refused a buffer");
  return buffer->bytes;
}

static bool hold_another(void) {
  if (held_count == MOST_HELD || !borrow(&held[held_count])) return false;
  held_count++;
  return true;
}

/* From 13 on each thread needs its own, unless the tool says otherwise. */
static bool has_buffer(void) {
  static _Thread_local int got_one_in_round;
  if (shares_buffers ? held_count > 0 : got_one_in_round == flush_round) return true;
  if (!hold_another()) return false;
  got_one_in_round = flush_round;
  return true;
}

void cupti_hoard_buffers(int count) {
  for (int i = 0; i < count; i++) hold_another();
}

static void append(struct buffer *buffer, union record record) {
  if (buffer->used + sizeof record > buffer->size) {
    hand_over(buffer);
    borrow(buffer);
  }
  if (!buffer->bytes) {
    dropped++;
    return;
  }
  if (new_layout) {
    memmove(&record.kernel.end, &record.kernel.start, sizeof record.kernel / 2);
    record.kernel.start = 1;
    record.kernel.name = (const char *)1;
  }
  memcpy(buffer->bytes + buffer->used, &record, sizeof record);
  buffer->used += sizeof record;
}

static union record record_of(struct work work, int64_t shift, bool ended) {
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
  /* The clock of the records is the calendar's, unless the tool has named another. */
  int64_t shift = tool_clock ? 0 : read_clock(CLOCK_REALTIME) - now;
  int kept = 0;
  for (int i = pending_count; i-- > 0;) {
    bool ended = pending[i].end <= now;
    if (!ended && share != FORCED) continue;
    if (share == EVERY_OTHER && i % 2 == 0 && !pending[i].held_back) {
      pending[i].held_back = true;
      continue;
    }
    append(&buffer, record_of(pending[i], shift, ended));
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
  if (pending_count >= pending_limit) {
    deliver_on_thread(ALL_ENDED);
    pending_limit = pending_count + USUALLY_PENDING;
  }
  if (to_drop || pending_count == MOST_PENDING || !has_buffer()) {
    to_drop -= to_drop > 0;
    dropped++;
  } else {
    pending[pending_count++] = work;
  }
  pthread_mutex_unlock(&mutex);
}

static void lose_records(void) {
  pthread_mutex_lock(&mutex);
  pending_count = 0;
  pthread_mutex_unlock(&mutex);
}

void cupti_destroy_context(void) {
  tell(CUPTI_CB_DOMAIN_RESOURCE, CUPTI_CBID_RESOURCE_CONTEXT_DESTROY_STARTING,
       &(CUpti_ResourceData){0});
  lose_records();
}

void cupti_shut_down(bool fatal_error) {
  if (fatal_error)
    tell(CUPTI_CB_DOMAIN_STATE, CUPTI_CBID_STATE_FATAL_ERROR,
         &(CUpti_StateData){.notification.result = CUPTI_ERROR_UNKNOWN});
  has_shut_down = true;
  subscriber = NULL;
  for (int kind = 0; kind < CUPTI_ACTIVITY_KIND_COUNT; kind++) enabled[kind] = false;
  lose_records();
}

static void lend_for_other_tool(uint8_t **bytes, size_t *size, size_t *most_records) {
  *bytes = malloc(*size = 1 << 16);
  *most_records = 0;
}

static void take_for_other_tool(CUcontext context, uint32_t stream, uint8_t *bytes, size_t size,
                                size_t used) {
  free(bytes);
}

void cupti_take_records_as_other_tool(void) {
  cuptiActivityRegisterCallbacks(lend_for_other_tool, take_for_other_tool);
}

void cupti_change_clock_as_other_tool(void) { tool_clock = NULL; }

void cupti_drop(int count) { to_drop = count; }
int cupti_flushes(void) { return flushes; }

static void ignore(void *data, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *call) {
}

bool cupti_subscribe_as_other_tool(void) {
  CUpti_SubscriberHandle handle;
  return cuptiSubscribe(&handle, ignore, NULL) == CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t *number) {
  need_driver();
  *number = (uint32_t)version;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult result, const char **text) {
  *text = "an error of the stand-in";
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                           void *data) {
  need_driver();
  if (subscriber) return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  *handle = (CUpti_SubscriberHandle)&subscriber_data;
  subscriber_data = data;
  subscriber = callback;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) {
  subscriber = NULL;
  for (int domain = 0; domain < CUPTI_CB_DOMAIN_SIZE; domain++)
    for (int id = 0; id < CUPTI_DRIVER_TRACE_CBID_SIZE; id++) wanted[domain][id] = false;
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
  if (id >= CUPTI_DRIVER_TRACE_CBID_SIZE ||
      (domain == CUPTI_CB_DOMAIN_STATE && version < CUDA_12_4))
    return CUPTI_ERROR_INVALID_PARAMETER;
  wanted[domain][id] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivitySetAttribute(CUpti_ActivityAttribute attribute, size_t *size,
                                      void *value) {
  if (attribute != CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER || version < CUDA_12_4 ||
      *size != sizeof(uint8_t))
    return CUPTI_ERROR_INVALID_PARAMETER;
  if (request_buffer) crash("the buffers' kind was changed after their callbacks were set");
  shares_buffers = !*(uint8_t *)value;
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
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) crash("a tool has made kernels run one at a time");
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

/* Unless it is forced, one unfinished record keeps back all that share its buffer. */
CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  if (has_shut_down) return CUPTI_ERROR_NOT_INITIALIZED;
  flushes++;
  pthread_mutex_lock(&mutex);
  bool all_ended = true;
  int64_t now = stand_in_now();
  for (int i = 0; i < pending_count; i++) all_ended &= pending[i].end <= now;
  if (all_ended || flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED) {
    deliver_on_thread(FORCED);
    while (held_count) hand_over(&held[--held_count]);
    flush_round++;
  }
  pthread_mutex_unlock(&mutex);
  return CUPTI_SUCCESS;
}
