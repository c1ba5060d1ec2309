/* Which job a process belongs to, without a word to the other ranks. */
#include "session/snapshots/store.h"

#include "base/machine.h"
#include "base/map.h"
#include "base/memory.h"
#include "sources/clock.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_VARIABLES = 3 };

/* The first row whose first variable is set decides, from the innermost launcher outwards: under
 * mpirun in a Slurm job, only the ranks on the other nodes have a step. */
static const char *const launchers[][MOST_VARIABLES] = {
    /* Open MPI 4 has only 16 bits for the job in its namespace, but also draws a key. */
    {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports"},
    {"OMPI_MCA_ess_base_jobid", "OMPI_MCA_orte_precondition_transports"},
    {"SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT"},
    {"PBS_JOBID"},
    {"LSB_JOBID"},
    {"FLUX_JOB_ID"},
};

static uint64_t mix(uint64_t identity, const char *text) {
  return sct_hash_pair(identity, sct_hash_text(text ? text : ""));
}

static uint64_t mix_and_free(uint64_t identity, char *text) {
  identity = mix(identity, text);
  free(text);
  return identity;
}

static char *option_value(const char *command, const char *option) {
  const char *value = command ? strstr(command, option) : NULL;
  if (!value) return NULL;
  value += strlen(option);
  return sct_format("%.*s", (int)strcspn(value, " "), value);
}

/* Hydra tells a rank nothing about its job. But PMI_FD leads to the node's proxy, and the command
 * line of each proxy has the address of their mpiexec. NULL under other launchers. */
static char *hydra_job(void) {
  const char *descriptor = getenv("PMI_FD");
  struct ucred proxy;
  socklen_t size = sizeof proxy;
  if (!descriptor ||
      getsockopt((int)strtol(descriptor, NULL, 10), SOL_SOCKET, SO_PEERCRED, &proxy, &size) != 0)
    return NULL;
  char *command = sct_command_line(proxy.pid);
  char *address = option_value(command, " --control-port ");
  char *group = option_value(command, " --pgid ");
  char *job = address && group ? sct_format("%s %s", address, group) : NULL;
  free(address);
  free(group);
  free(command);
  return job;
}

uint64_t sct_job_identity(int size) {
  if (size == 1)
    return mix_and_free(sct_hash_pair((uint64_t)getpid(), (uint64_t)(sct_wall_time() * 1e6)),
                        sct_host_name());
  uint64_t identity = (uint64_t)size;
  char *hydra = hydra_job();
  if (hydra) return mix_and_free(identity, hydra);
  for (size_t i = 0; i < SCT_LENGTH(launchers); i++) {
    if (!getenv(launchers[i][0])) continue;
    for (int j = 0; j < MOST_VARIABLES && launchers[i][j]; j++)
      identity = mix(identity, getenv(launchers[i][j]));
    break;
  }
  return identity;
}
