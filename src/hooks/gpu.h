/* All that a GPU vendor's backend has to do: say when the program submits work or waits, and hand
 * over what the devices did. libsct does the accounting. */
#ifndef SCT_HOOKS_GPU_H
#define SCT_HOOKS_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum sct_gpu_work { SCT_GPU_KERNEL, SCT_GPU_COPY };

/* One kernel or copy, after it has ended. The strings need only last through the call. */
struct sct_gpu_activity {
  enum sct_gpu_work work;
  uint32_t submission; /* all of a graph's have that of its launch */
  uint64_t start, end; /* by `now` */
  uint64_t bytes;
  const char *name;   /* of a kernel, mangled or not */
  const char *device; /* the same for all processes that use it, such as its UUID */
};

/* Any thread may call these, at any time, also before and after libsct measures. */
struct sct_gpu_hooks {
  /* The backend measures from now on. `flush` hands over all that has ended, without waiting for
   * the device; libsct calls it before a report or a snapshot. */
  void (*begin)(void (*flush)(void));
  /* It does not measure, or no longer. `why` is static, and ends the sentence "GPU time was not
   * measured: ". */
  void (*step_aside)(const char *why);

  /* Nanoseconds of CLOCK_MONOTONIC. */
  uint64_t (*now)(void);

  /* On the thread that submits work, before it does so. It takes no lock. */
  void (*submit)(uint32_t submission);
  /* Around a call that waits for the device. wait_end follows only if wait_begin was true. */
  bool (*wait_begin)(void);
  void (*wait_end)(void);
  /* After a call that waits only at times, and turned out to. */
  void (*waited)(uint64_t nanoseconds);

  /* In any order and however late. A batch should be a buffer's worth, as each costs a pass over
   * the timers. */
  void (*activities)(const struct sct_gpu_activity *activities, size_t count);
  void (*dropped)(uint64_t activities);
};

#endif
