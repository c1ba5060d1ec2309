#include "core/metrics/rank_values.h"

#include "core/timers/registry.h"
#include "sources/clock.h"
#include "sources/cpu_quota.h"
#include "sources/resources.h"

#include <stdatomic.h>

/* The wait for a core goes beside the CPU time, so it must be of the same threads. Those that are
 * missing from it may have run for this share of the CPU time, or for this many nanoseconds. */
static const double MOST_UNSEEN_SHARE = 0.05, ALWAYS_UNSEEN = 10e6;
/* Of the run: a main thread that wants a core for so long never waits for other threads asleep. */
static const double MOSTLY = 0.9;

/* The kernel's totals, in nanoseconds but for the faults. */
enum {
  RAN,
  WAITED,
  UNSEEN,
  MAIN_RAN,
  MAIN_WAITED,
  ELAPSED,
  IN_KERNEL,
  PAGE_FAULTS,
  THROTTLED,
  THROTTLED_AT_LEVEL
};
enum { TOTALS = THROTTLED_AT_LEVEL + SCT_CGROUP_LEVELS };

/* Nanoseconds. Reading the totals is slow, so pauses that follow each other sooner read only the
 * CPU time. What the others gain meanwhile counts in the same proportion as that. */
enum { LOOK_SPACING = 100000000 };

/* A total of which only some stretches count, as it was when it was last read. */
struct meter {
  _Atomic int64_t total, counted;
};
static struct meter at_look[TOTALS], ran_at_switch;
static _Atomic int64_t looked;
static atomic_bool is_paused;
/* Finding the cgroup is slow, so a pause or a reset does it only where a quota was seen before. */
static atomic_bool may_have_quota = true;

struct totals {
  int64_t of[TOTALS];
  struct sct_cpu_quotas quotas;
};

static void take_cpu(int cpu, void *cpus) { sct_set_add(cpus, cpu, cpu); }

/* A capture passes `cpus`, to be filled. */
static struct totals read_totals(sct_number_set *cpus) {
  struct sct_core_times times = sct_core_times(cpus ? take_cpu : NULL, cpus);
  struct totals now = {.of = {[RAN] = times.ran,
                              [WAITED] = times.waited,
                              [UNSEEN] = times.unseen,
                              [MAIN_RAN] = times.main_ran,
                              [MAIN_WAITED] = times.main_waited,
                              [ELAPSED] = (int64_t)sct_monotonic_ns(),
                              [IN_KERNEL] = times.in_kernel,
                              [PAGE_FAULTS] = times.page_faults}};
  if (cpus || may_have_quota) may_have_quota = sct_cpu_quotas_read("/proc/self", &now.quotas);
  now.of[THROTTLED] = now.quotas.throttled;
  for (int level = 0; level < SCT_CGROUP_LEVELS; level++)
    now.of[THROTTLED_AT_LEVEL + level] = now.quotas.levels[level].throttled;
  return now;
}

static int64_t counted_cpu_time(int64_t ran) {
  return ran_at_switch.counted + (is_paused ? 0 : ran - ran_at_switch.total);
}

static int64_t counted(const struct totals *now, int which) {
  int64_t ran = now->of[RAN] - at_look[RAN].total, counted_ran = counted_cpu_time(now->of[RAN]);
  if (which == RAN) return counted_ran;
  double share = ran > 0 ? (double)(counted_ran - at_look[RAN].counted) / (double)ran : !is_paused;
  return at_look[which].counted +
         (int64_t)(share * (double)(now->of[which] - at_look[which].total));
}

/* A total can fall, when a thread ends unseen. */
static int64_t reading(const struct totals *now, int which) {
  int64_t amount = counted(now, which);
  return amount > 0 ? amount : 0;
}

static void set(struct meter *meter, int64_t total, int64_t amount) {
  meter->total = total;
  meter->counted = amount;
}

/* Returns the CPU time. */
static int64_t look(bool afresh) {
  struct totals now = read_totals(NULL);
  /* Backwards, since the others go by the CPU time. */
  for (int which = TOTALS; which-- > 0;)
    set(&at_look[which], now.of[which], afresh ? 0 : counted(&now, which));
  looked = (int64_t)sct_monotonic_ns();
  return now.of[RAN];
}

void sct_rank_values_restart(void) { set(&ran_at_switch, look(true), 0); }

void sct_rank_values_pause(bool paused) {
  bool is_due = (int64_t)sct_monotonic_ns() - looked >= LOOK_SPACING;
  int64_t ran = is_due ? look(false) : sct_cpu_time();
  set(&ran_at_switch, ran, counted_cpu_time(ran));
  is_paused = paused;
}

static void add(const struct sct_profile *profile, struct sct_process *process, int metric,
                double amount) {
  struct sct_value value = sct_value_of(metric, amount);
  sct_values_add(&profile->metrics, &process->values, &value);
}

static bool knows_waiting(const struct totals *now) {
  double unseen = (double)reading(now, UNSEEN);
  return now->of[WAITED] >= 0 &&
         (unseen <= ALWAYS_UNSEEN || unseen <= MOST_UNSEEN_SHARE * (double)reading(now, RAN));
}

/* Of several quotas the one that held the rank up most, which need not be the lowest: a cgroup
 * further up may be shared with other jobs. */
static void add_quota(const struct sct_profile *profile, struct sct_process *process,
                      const struct totals *now) {
  int64_t by_any = reading(now, THROTTLED), most = 0;
  double cpus = 0;
  for (int level = 0; level < SCT_CGROUP_LEVELS; level++) {
    int64_t throttled = reading(now, THROTTLED_AT_LEVEL + level);
    if (throttled > most) most = throttled, cpus = now->quotas.levels[level].cpus;
  }
  if (!most && !by_any) return;
  bool out_of_sight = most < by_any / 2;
  add(profile, process, SCT_THROTTLED, (double)(by_any ? by_any : most) / 1e9);
  if (!out_of_sight) add(profile, process, SCT_CPU_QUOTA, cpus);
}

void sct_rank_values_capture(const struct sct_profile *profile, struct sct_process *process) {
  struct totals now = read_totals(&process->cpus);
  add(profile, process, SCT_CPU_TIME, (double)reading(&now, RAN) / 1e9);
  if (knows_waiting(&now))
    add(profile, process, SCT_CORE_WAIT, (double)reading(&now, WAITED) / 1e9);
  double main_waited = (double)reading(&now, MAIN_WAITED) / 1e9;
  if ((double)reading(&now, MAIN_RAN) / 1e9 + main_waited >
      MOSTLY * (double)reading(&now, ELAPSED) / 1e9)
    add(profile, process, SCT_MAIN_CORE_WAIT, main_waited);
  add(profile, process, SCT_KERNEL_TIME, (double)reading(&now, IN_KERNEL) / 1e9);
  add(profile, process, SCT_PAGE_FAULTS, (double)reading(&now, PAGE_FAULTS));
  add_quota(profile, process, &now);
  int64_t peak = sct_peak_memory();
  if (peak >= 0) add(profile, process, SCT_PEAK_MEMORY, (double)peak);
}

void sct_rank_values_end(void) {
  if (sct_is_paused()) sct_rank_values_pause(false);
}
