/* A simulated CUDA driver (driver.c), and the CUPTI that observes it (cupti.c). Times are
 * nanoseconds of CLOCK_MONOTONIC, so scripted time holds for the devices too.
 *
 * STAND_IN_CUPTI and STAND_IN_DRIVER are the versions that the two claim, by default those of CUDA
 * 13.0. With STAND_IN_NEW_LAYOUT the members of a kernel's record have moved. */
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
/* As the driver's own kernels are: no call tells of it. */
void gpu_launch_unseen(int stream, const char *name, int64_t duration);
/* The call returns an error, and nothing runs. */
void gpu_launch_wrongly(void);
/* The next launch takes the host this long, as to load the kernel. */
void gpu_slow_next_launch(int64_t duration);
/* From now on a launch blocks while its stream has this much work before it. */
void gpu_limit_queue(int64_t backlog);
/* Each is whether the stream's work has ended. */
bool gpu_query_stream(int stream);
bool gpu_query_event(int stream);
/* The runtime's cudaDeviceReset, and the driver's cuCtxDestroy. They abandon what is running. */
void gpu_reset(void);
void gpu_destroy_context(void);
void gpu_wait_for_stream(int stream);
void gpu_wait_for_device(int device);
void host_work(int64_t duration);

/* CUPTI loses the next records. */
void cupti_drop(int count);
int cupti_flushes(void);
/* As another profiler would. False if it is refused. */
bool cupti_subscribe_as_other_tool(void);
/* As a profiler that starts later may. */
void cupti_take_records_as_other_tool(void);
void cupti_change_clock_as_other_tool(void);
/* CUPTI shuts down and loses what it holds. It tells its subscriber only if that was for an error.
 */
void cupti_shut_down(bool fatal_error);
/* CUPTI asks for this many buffers at once, and keeps them until a flush. */
void cupti_hoard_buffers(int count);

/* What the driver tells CUPTI. */
struct work {
  const char *kernel; /* NULL for a copy */
  uint32_t correlation;
  int stream;
  int64_t start, end, bytes;
  bool held_back;
};
int64_t stand_in_now(void);
int stand_in_driver_version(void);
struct call {
  int domain;
  uint32_t function, correlation;
  const char *kernel;
  int result;
  uint64_t kept;
};
void cupti_call(struct call *call, bool leaving);
void cupti_destroy_context(void);
/* Whether the calling thread is in a buffer callback, where CUPTI holds its lock. */
bool cupti_is_handing_over(void);
void cupti_record(struct work work);
void cupti_deliver_some(void);

#endif
