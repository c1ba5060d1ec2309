/* The limits that cgroups of either version put on this process's CPU time, as containers and
 * systemd's CPUQuota set them. A cgroup's threads are stopped once they have used its quota. */
#ifndef SCT_SOURCES_CPU_QUOTA_H
#define SCT_SOURCES_CPU_QUOTA_H

#include <stdbool.h>
#include <stdint.h>

enum { SCT_CGROUP_LEVELS = 12 };

/* Times are nanoseconds since the cgroup was made, summed over the CPUs on which it was stopped. */
struct sct_cpu_quotas {
  /* The process's own cgroup and those above it, as far as it sees them. */
  struct sct_cpu_quota {
    double cpus; /* 0 if there is no limit */
    int64_t throttled;
  } levels[SCT_CGROUP_LEVELS];
  /* By any quota, even one that a container cannot see. Linux says this from 6.6 on. */
  int64_t throttled;
};

/* `process` is "/proc/self". False if there is no sign of a quota. It takes no lock, and keeps
 * errno. */
bool sct_cpu_quotas_read(const char *process, struct sct_cpu_quotas *quotas);

#endif
