/* All that a GPU vendor's backend has to do: say when the program submits work or waits, and hand
 * over what the devices did. libsct does the accounting. */
#ifndef SCT_HOOKS_GPU_H
#define SCT_HOOKS_GPU_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum sct_gpu_work { SCT_GPU_KERNEL, SCT_GPU_COPY };

/* One kernel or copy, after it has ended. The name need only last through the call. */
struct sct_gpu_activity {
  enum sct_gpu_work work;
  uint32_t submission; /* all of a graph's have that of its launch */
  uint64_t start, end; /* by `now`. A start of 0 means that the times were lost */
  uint64_t bytes;
  const char *name; /* of a kernel, mangled or not */
  uint32_t device;  /* this process's number for it */
};

enum { SCT_GPU_NAME_BYTES = 64 };

/* What libsct asks of a backend. */
struct sct_gpu_backend {
  /* Before a report or a snapshot. It hands over what it can without waiting for the device, and
   * is false if it may still hold records back. */
  bool (*flush)(void);
  /* The same name in all processes that use the device, such as its UUID. It must not call the
   * driver, in which a signal may have stopped a thread. */
  void (*name_device)(uint32_t device, char name[SCT_GPU_NAME_BYTES]);
};

/* Any thread may call these, at any time, also before and after libsct measures. */
struct sct_gpu_hooks {
  /* The backend, which is static, measures from now on. Unless it is `late`, the devices have done
   * nothing yet. */
  void (*begin)(const struct sct_gpu_backend *backend, bool late);
  /* It does not measure, or no longer. `why` is static, and ends the sentence "GPU time was not
   * measured: ". A wait that has begun needs no wait_end after this. */
  void (*step_aside)(const char *why);

  /* Nanoseconds of CLOCK_MONOTONIC. */
  uint64_t (*now)(void);

  /* On the thread that submits work, before it does so. It takes no lock. Until an activity comes
   * for the submission, GPU time counts as incomplete. */
  void (*submit)(uint32_t submission, bool is_graph);
  /* None need come: the call failed, or its work may have gone into a graph. */
  void (*may_not_run)(uint32_t submission);
  /* Before a call that waits for the device, and before one that asks whether it has finished. With
   * `after_miss` it had not at the thread's last call, so a sleep since then was a wait too.
   * wait_end follows the call, but only if these were true. */
  bool (*wait_begin)(void);
  bool (*poll_begin)(bool after_miss);
  void (*wait_end)(void);
  /* After a call that waits only at times, and turned out to. */
  void (*waited)(uint64_t nanoseconds);

  /* In any order and however late. A batch should be a buffer's worth, as each costs a pass over
   * the timers. */
  void (*activities)(const struct sct_gpu_activity *activities, size_t count);
  void (*dropped)(uint64_t activities);
};

#endif
