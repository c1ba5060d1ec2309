/* A simulated CUDA driver (driver.c), and the CUPTI that observes it (cupti.c). Times are
 * nanoseconds of CLOCK_MONOTONIC, so scripted time holds for the devices too. */
#ifndef STAND_IN_H
#define STAND_IN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define MS INT64_C(1000000)

/* Stream s is on device s / STREAMS_PER_DEVICE. */
enum { DEVICES = 2, STREAMS_PER_DEVICE = 4, COPIED_PER_NS = 16 };

void gpu_init(void);
/* `name` is static. */
void gpu_launch(int stream, const char *name, int64_t duration);
/* Between these two, launches go into the one graph and do not run. */
void gpu_begin_capture(void);
void gpu_end_capture(void);
void gpu_launch_graph(int stream);
void gpu_copy(int stream, int64_t bytes);
void gpu_copy_async(int stream, int64_t bytes);
void gpu_wait_for_stream(int stream);
void gpu_wait_for_device(int device);
void host_work(int64_t duration);

/* CUPTI loses the next records. */
void cupti_drop(int count);
int cupti_flushes(void);
/* As another profiler would. False if it is refused. */
bool cupti_subscribe_as_other_tool(void);

/* What the driver tells CUPTI. */
struct work {
  const char *kernel; /* NULL for a copy */
  uint32_t correlation;
  int stream;
  int64_t start, end, bytes;
  bool held_back;
};
int64_t stand_in_now(void);
void cupti_call(uint32_t function, uint32_t correlation, bool leaving, uint64_t *kept);
void cupti_record(struct work work);
void cupti_deliver_some(void);

#endif
