/* What the devices have done, by timer, kernel and device. Times are nanoseconds. */
#ifndef SCT_CORE_GPU_LEDGER_H
#define SCT_CORE_GPU_LEDGER_H

#include "base/spans.h"
#include "core/thread.h"

enum { SCT_GPU_METRICS = SCT_GPU_IDLE + 1 - SCT_GPU_TIME, SCT_MOST_KERNEL_ACCOUNTS = 1 << 14 };
/* In place of a kernel's name: a timer's sums, with its children's; and kernels past the limit. */
enum { SCT_TIMER_SUMS = -1, SCT_OTHER_KERNELS = -2 };

struct sct_gpu_account {
  const struct sct_slot *slot; /* NULL for "(program)" */
  int kernel;                  /* in `names` */
  uint32_t resets;             /* of the timer. If that has had more, the account is void */
  uint64_t launches;
  int64_t amounts[SCT_GPU_METRICS]; /* from SCT_GPU_TIME on */
};

struct sct_gpu_device {
  int id; /* in `names` */
  struct sct_union kernels, all;
  int64_t kernel_time, active_time;
};

struct sct_ledger {
  pthread_mutex_t mutex;
  SCT_ARRAY(struct sct_gpu_account) accounts;
  struct sct_map index;
  struct sct_names names;
  SCT_ARRAY(struct sct_gpu_device) devices;
  struct sct_union activity; /* of all devices */
  int64_t active_time;       /* the part of that which counts */
  uint32_t resets;           /* of "(program)", when the times of the devices began */
  int64_t idle_until;        /* up to which the timers have been charged with idle time */
  _Atomic uint64_t dropped;
};
extern struct sct_ledger sct_ledger;

struct sct_submission {
  const struct sct_slot *slot; /* the innermost open timer, or NULL */
  uint64_t at;                 /* ticks, or 0 during a pause */
};
typedef bool sct_submission_finder(uint32_t id, struct sct_submission *found);

/* These two take the lock. */
void sct_ledger_enter(const struct sct_gpu_activity *batch, size_t count,
                      sct_submission_finder *find);
void sct_ledger_clear(void);

/* These three need it, and sct_try(). */
bool sct_account_is_void(const struct sct_gpu_account *account);
/* Forgets the times of the devices if the run was reset since. */
void sct_ledger_follow_resets(void);
/* Charges idle time up to now. Work that is still running takes its part back when it is entered.
 */
void sct_ledger_catch_up(void);

#endif
