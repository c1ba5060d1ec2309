#include "sources/task_clock.h"

#include "base/private_descriptors.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

struct request {
  struct perf_event_attr event;
  struct f_owner_ex thread;
  int signal;
  size_t page_size;
  long page; /* -1 if it has failed */
  int error;
};

/* The mapping of the event's first page keeps it alive once the descriptor is closed. */
static void open_event(void *argument) {
  struct request *request = argument;
  long file = syscall(SYS_perf_event_open, &request->event, request->thread.pid, -1, -1,
                      PERF_FLAG_FD_CLOEXEC);
  if (file >= 0 && syscall(SYS_fcntl, file, F_SETOWN_EX, &request->thread) == 0 &&
      syscall(SYS_fcntl, file, F_SETSIG, request->signal) == 0 &&
      syscall(SYS_fcntl, file, F_SETFL, O_ASYNC) == 0)
    request->page = syscall(SYS_mmap, 0L, request->page_size, PROT_READ, MAP_SHARED, file, 0L);
  request->error = errno;
  if (file >= 0) syscall(SYS_close, file);
}

void *sct_task_clock_start(int signal, long period_ns) {
  struct request request = {.event = {.type = PERF_TYPE_SOFTWARE,
                                      .size = PERF_ATTR_SIZE_VER0,
                                      .config = PERF_COUNT_SW_TASK_CLOCK,
                                      .sample_period = (unsigned long)period_ns,
                                      .exclude_kernel = 1,
                                      .exclude_hv = 1},
                            .thread = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)},
                            .signal = signal,
                            .page_size = (size_t)getpagesize(),
                            .page = -1,
                            .error = ENOMEM};
  sct_with_private_descriptors(open_event, &request);
  errno = request.error;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): a system call gives an address as a number. */
  return request.page == -1 ? NULL : (void *)request.page;
}

/* Not by munmap, which UCX and others take over with code that locks. */
void sct_task_clock_stop(void *clock) { syscall(SYS_munmap, clock, (size_t)getpagesize()); }
