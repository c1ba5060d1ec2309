#include "config.h"

#include "intercept/gpu/records.h"

#include "intercept/gpu/cupti_library.h"

#include <stdatomic.h>
#include <stdlib.h>

/* Toolkits add members at the end of a record. We read through early structs, which is right for
 * every version from those to the newest in the headers. For later ones see has_likely_times. */
#define SAME(old, new, member)                                                                     \
  (offsetof(old, member) == offsetof(new, member) &&                                               \
   sizeof((old *)0)->member == sizeof((new *)0)->member)
#define ASSERT_LAYOUT(old, new, member)                                                            \
  _Static_assert(SAME(old, new, start) && SAME(old, new, end) && SAME(old, new, deviceId) &&       \
                     SAME(old, new, correlationId) && SAME(old, new, member),                      \
                 "this CUPTI has records of a new layout; configure with --without-cuda")
ASSERT_LAYOUT(CUpti_ActivityKernel4, SCT_NEWEST_CUPTI_KERNEL, name);
ASSERT_LAYOUT(CUpti_ActivityMemcpy, SCT_NEWEST_CUPTI_MEMCPY, bytes);
ASSERT_LAYOUT(CUpti_ActivityMemcpyPtoP, SCT_NEWEST_CUPTI_MEMCPYPTOP, bytes);
ASSERT_LAYOUT(CUpti_ActivityMemset, SCT_NEWEST_CUPTI_MEMSET, bytes);

enum { BUFFER_BYTES = 256 << 10, MOST_BUFFERS = 256 };
enum { MOST_RECORDS = BUFFER_BYTES / sizeof(CUpti_ActivityMemset) };

/* CUPTI fills `bytes`. The batch comes with it, so that a full buffer needs no more memory. */
struct buffer {
  _Alignas(8) uint8_t bytes[BUFFER_BYTES];
  struct sct_gpu_activity batch[MOST_RECORDS];
};

static _Atomic(const struct sct_gpu_hooks *) core;
static atomic_bool given_up;
static atomic_int buffers;
static uint64_t began;

void sct_records_give_up(const char *why) {
  const struct sct_gpu_hooks *hooks = core;
  if (hooks && !atomic_exchange(&given_up, true)) hooks->step_aside(why);
}

/* Without a buffer CUPTI drops records, and counts them. Before 12.9 it may crash instead. */
static void CUPTIAPI lend_buffer(uint8_t **bytes, size_t *size, size_t *most_records) {
  SCT_KEEP_ERRNO;
  bool refuse = ++buffers > MOST_BUFFERS && sct_cupti.version >= SCT_CUPTI_12_9;
  struct buffer *buffer = refuse ? NULL : malloc(sizeof *buffer);
  if (!buffer) buffers--;
  *bytes = (uint8_t *)buffer;
  *size = buffer ? BUFFER_BYTES : 0;
  *most_records = 0; /* as many as fit */
}

#define ACTIVITY(record, ...)                                                                      \
  (struct sct_gpu_activity) {                                                                      \
    .submission = (record)->correlationId, .start = (record)->start, .end = (record)->end,         \
    .device = (record)->deviceId, __VA_ARGS__                                                      \
  }

static bool translate(const CUpti_Activity *record, struct sct_gpu_activity *activity) {
  if (record->kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) {
    const CUpti_ActivityKernel4 *kernel = (const void *)record;
    *activity = ACTIVITY(kernel, .work = SCT_GPU_KERNEL, .name = kernel->name);
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY) {
    const CUpti_ActivityMemcpy *copy = (const void *)record;
    *activity = ACTIVITY(copy, .work = SCT_GPU_COPY, .bytes = copy->bytes);
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMCPY2) {
    const CUpti_ActivityMemcpyPtoP *copy = (const void *)record;
    *activity = ACTIVITY(copy, .work = SCT_GPU_COPY, .bytes = copy->bytes);
  } else if (record->kind == CUPTI_ACTIVITY_KIND_MEMSET) {
    const CUpti_ActivityMemset *fill = (const void *)record;
    *activity = ACTIVITY(fill, .work = SCT_GPU_COPY);
  } else {
    return false;
  }
  return true;
}

static void count_dropped(const struct sct_gpu_hooks *hooks, CUcontext context, uint32_t stream) {
  size_t count = 0;
  if (sct_cupti.ActivityGetNumDroppedRecords(context, stream, &count) == CUPTI_SUCCESS && count)
    hooks->dropped(count);
}

/* They are not if the record has another layout than we know, or another tool has changed the
 * clock. The devices' clocks are matched to ours only roughly, hence the slack. */
static bool has_likely_times(const struct sct_gpu_activity *activity, uint64_t now) {
  const uint64_t slack = 10 * UINT64_C(1000000000);
  return activity->start && activity->start <= activity->end && activity->end <= now + slack &&
         activity->start + slack >= began;
}

static void hand_over(const struct sct_gpu_hooks *hooks, struct buffer *buffer, size_t filled) {
  size_t count = 0;
  uint64_t now = hooks->now();
  CUpti_Activity *record = NULL;
  while (count < MOST_RECORDS &&
         sct_cupti.ActivityGetNextRecord(buffer->bytes, filled, &record) == CUPTI_SUCCESS) {
    struct sct_gpu_activity *activity = &buffer->batch[count];
    if (!translate(record, activity)) continue;
    bool is_unfinished = !activity->end;
    if (!is_unfinished && !has_likely_times(activity, now) &&
        sct_cupti.version > SCT_CUPTI_NEWEST_KNOWN) {
      sct_records_give_up("this CUPTI has records of a new layout; build libsct with its toolkit");
      return;
    }
    if (!has_likely_times(activity, now)) activity->start = 0;
    count++;
  }
  if (count) hooks->activities(buffer->batch, count);
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *bytes, size_t size,
                                 size_t filled) {
  SCT_KEEP_ERRNO;
  if (!bytes || size != BUFFER_BYTES) return; /* it is that of a tool which came before us */
  const struct sct_gpu_hooks *hooks = given_up ? NULL : core;
  if (hooks && filled) hand_over(hooks, (struct buffer *)bytes, filled);
  if (hooks) count_dropped(hooks, context, stream);
  free(bytes);
  buffers--;
}

/* From 13 on CUPTI would keep a buffer for each thread that has ever launched. */
static const char *share_buffers_among_threads(void) {
  uint8_t per_thread = 0;
  size_t size = sizeof per_thread;
  if (sct_cupti.version < SCT_CUPTI_13_0) return NULL;
  return SCT_CUPTI_TRY(ActivitySetAttribute, (CUpti_ActivityAttribute)SCT_CUPTI_BUFFER_PER_THREAD,
                       &size, &per_thread);
}

const char *sct_records_start(const struct sct_gpu_hooks *hooks) {
  /* Plain KERNEL would make the device run one kernel at a time. */
  static const CUpti_ActivityKind kinds[] = {
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
      CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
  began = hooks->now();
  const char *why = share_buffers_among_threads();
  if (!why) why = SCT_CUPTI_TRY(ActivityRegisterTimestampCallback, hooks->now);
  if (!why) why = SCT_CUPTI_TRY(ActivityRegisterCallbacks, lend_buffer, take_buffer);
  size_t enabled = 0;
  while (!why && enabled < sizeof kinds / sizeof *kinds) {
    why = SCT_CUPTI_TRY(ActivityEnable, kinds[enabled]);
    if (!why) enabled++;
  }
  while (why && enabled) sct_cupti.ActivityDisable(kinds[--enabled]);
  if (!why) core = hooks;
  return why;
}

static void flush(uint32_t flags) {
  const struct sct_gpu_hooks *hooks = core;
  if (!hooks || given_up) return;
  SCT_CUPTI_GUARD;
  if (sct_cupti.ActivityFlushAll(flags) == CUPTI_SUCCESS)
    count_dropped(hooks, NULL, 0);
  else
    sct_records_give_up("CUPTI has stopped, after an error or because another tool ended it");
}

void sct_records_flush(void) { flush(0); }
void sct_records_flush_unfinished_too(void) { flush(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED); }
bool sct_records_are_held_back(void) { return buffers > 0; }

void sct_records_ignore(void) { core = NULL; }
