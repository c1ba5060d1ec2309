/* What the devices have done, by timer, kernel and device. Times are nanoseconds. */
#ifndef SCT_CORE_GPU_LEDGER_H
#define SCT_CORE_GPU_LEDGER_H

#include "base/spans.h"
#include "core/timers/thread.h"
#include "profile/occupancy.h"

enum { SCT_GPU_METRICS = SCT_GPU_IDLE + 1 - SCT_GPU_TIME, SCT_MOST_KERNEL_ACCOUNTS = 1 << 14 };
/* In place of a kernel's name: a timer's sums, with its children's; and kernels past the limit. */
enum { SCT_TIMER_SUMS = -1, SCT_OTHER_KERNELS = -2 };

struct sct_gpu_account {
  const struct sct_slot *slot; /* NULL for "(program)" */
  int kernel;                  /* in `names` */
  uint32_t resets;             /* of the timer. If that has had more, the account is void */
  uint64_t launches;
  int64_t looked_up; /* the part of the timer's time of which the idle time is known */
  int64_t amounts[SCT_GPU_METRICS]; /* from SCT_GPU_TIME on */
};

struct sct_gpu_device {
  uint32_t number;
  struct sct_union kernels, all;
  int64_t kernel_time, active_time; /* since the last reset, and outside the pauses */
  struct sct_occupancy occupancy;
};

struct sct_ledger {
  pthread_mutex_t mutex;
  SCT_ARRAY(struct sct_gpu_account) accounts;
  size_t kernel_accounts;
  struct sct_map index;
  struct sct_names names;
  SCT_ARRAY(struct sct_gpu_device) devices;
  struct sct_union activity; /* of all devices */
  int64_t active_time;       /* the part of that which counts */
  uint32_t resets;           /* of "(program)", when the times of the devices began */
  int64_t idle_until;        /* up to which the timers have been charged with idle time */
  int64_t overcharged;       /* at most, to a timer: late records that could not take it back */
  _Atomic uint64_t last_end; /* ticks: of the latest activity, or when the backend began */
  _Atomic uint64_t dropped;
};
extern struct sct_ledger sct_ledger;

/* These three take the lock. Unless it begins `late`, the devices have done nothing yet. */
void sct_ledger_begin(bool late);
void sct_ledger_enter(const struct sct_gpu_activity *batch, size_t count);
void sct_ledger_clear(void);

/* The others need it, and sct_try(). */
bool sct_account_is_void(const struct sct_gpu_account *account);
/* A timer's sums, which are all 0 if it has none. */
struct sct_gpu_account sct_ledger_sums_of(const struct sct_slot *slot);
/* Forgets the times of the devices if the run was reset since. */
void sct_ledger_follow_resets(void);
/* Charges idle time up to now. Work that is still running takes its part back when it is entered.
 */
void sct_ledger_catch_up(void);

#endif
