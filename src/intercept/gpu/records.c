#include "config.h"

#include "intercept/gpu/records.h"

#include "intercept/gpu/cupti_library.h"
#include "intercept/gpu/devices.h"
#include "intercept/process/errno_kept.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Toolkits add members at the end of a record. We read through early structs, which is right for
 * every version from those to the newest in the headers. */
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

/* From CUDA 11.6 to 13.2, or to the release of the headers. Its updates are the last two digits. */
enum {
  OLDEST_VERSION = 17,
  NEWEST_VERSION = (CUPTI_API_VERSION > 130200 ? CUPTI_API_VERSION : 130200) / 100 * 100 + 99
};

enum { BUFFER_BYTES = 256 << 10, MOST_BUFFERS = 64 };
enum { MOST_RECORDS = BUFFER_BYTES / sizeof(CUpti_ActivityMemset) };

/* CUPTI fills `bytes`. The batch comes with it, so that a full buffer needs no more memory. */
struct buffer {
  _Alignas(8) uint8_t bytes[BUFFER_BYTES];
  struct sct_gpu_activity batch[MOST_RECORDS];
};

static _Atomic(const struct sct_gpu_hooks *) core;
static atomic_int buffers;

const char *sct_records_check_version(void) {
  static char reason[128];
  uint32_t version = 0;
  const char *why = SCT_CUPTI_TRY(GetVersion, &version);
  if (why || (version >= OLDEST_VERSION && version <= NEWEST_VERSION)) return why;
  snprintf(reason, sizeof reason, "the records of CUPTI version %u are unknown; %s", version,
           version < OLDEST_VERSION ? "use CUDA 11.6 or later" : "build libsct with that toolkit");
  return reason;
}

/* Without a buffer CUPTI drops records, and counts them. */
static void CUPTIAPI lend_buffer(uint8_t **bytes, size_t *size, size_t *most_records) {
  SCT_KEEP_ERRNO;
  struct buffer *buffer = ++buffers <= MOST_BUFFERS ? malloc(sizeof *buffer) : NULL;
  if (!buffer) buffers--;
  *bytes = (uint8_t *)buffer;
  *size = buffer ? BUFFER_BYTES : 0;
  *most_records = 0; /* as many as fit */
}

#define ACTIVITY(record, ...)                                                                      \
  (struct sct_gpu_activity) {                                                                      \
    .submission = (record)->correlationId, .start = (record)->start, .end = (record)->end,         \
    .device = sct_device_name((record)->deviceId), __VA_ARGS__                                     \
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

static void hand_over(const struct sct_gpu_hooks *hooks, struct buffer *buffer, size_t filled) {
  size_t count = 0;
  CUpti_Activity *record = NULL;
  while (count < MOST_RECORDS &&
         sct_cupti.ActivityGetNextRecord(buffer->bytes, filled, &record) == CUPTI_SUCCESS)
    count += translate(record, &buffer->batch[count]);
  if (count) hooks->activities(buffer->batch, count);
}

static void CUPTIAPI take_buffer(CUcontext context, uint32_t stream, uint8_t *bytes, size_t size,
                                 size_t filled) {
  SCT_KEEP_ERRNO;
  if (!bytes || size != BUFFER_BYTES) return; /* it is that of a tool which came before us */
  const struct sct_gpu_hooks *hooks = core;
  if (hooks && filled) hand_over(hooks, (struct buffer *)bytes, filled);
  if (hooks) count_dropped(hooks, context, stream);
  free(bytes);
  buffers--;
}

const char *sct_records_start(const struct sct_gpu_hooks *hooks) {
  /* Plain KERNEL would make the device run one kernel at a time. */
  static const CUpti_ActivityKind kinds[] = {
      CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL, CUPTI_ACTIVITY_KIND_MEMCPY,
      CUPTI_ACTIVITY_KIND_MEMCPY2, CUPTI_ACTIVITY_KIND_MEMSET};
  const char *why = SCT_CUPTI_TRY(ActivityRegisterTimestampCallback, hooks->now);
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

void sct_records_flush(bool last) {
  sct_cupti.ActivityFlushAll(last ? CUPTI_ACTIVITY_FLAG_FLUSH_FORCED : 0);
  count_dropped(core, NULL, 0);
}

void sct_records_ignore(void) { core = NULL; }
