/* Has CUPTI record kernels, and throws the records away: the least that any tool costs. */
#include <cupti.h>
#include <stdlib.h>

static void lend_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
  *size = 1 << 20;
  *buffer = (uint8_t *)malloc(*size);
  *most_records = 0;
}

static void discard(CUcontext context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  free(buffer);
}

static void make_bare_records(void) {
  if (cuptiActivityRegisterCallbacks(lend_buffer, discard) ||
      cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL))
    abort();
}
