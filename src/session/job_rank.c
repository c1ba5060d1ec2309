/* Where this process stands in its job. */

#include "session/gather/comm.h"

static long number_in(const char *variable) {
  const char *text = getenv(variable);
  return text && *text ? strtol(text, NULL, 10) : -1;
}

static bool launcher_rank(int *rank, int *size) {
  /* mpirun's come first, as it may itself have been started by srun. */
  static const char *const variables[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                             {"PMI_RANK", "PMI_SIZE"},
                                             {"FLUX_TASK_RANK", "FLUX_JOB_SIZE"},
                                             {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};
  for (size_t i = 0; i < SCT_LENGTH(variables); i++) {
    long own = number_in(variables[i][0]), all = number_in(variables[i][1]);
    if (own < 0 || own >= all || all > SCT_MAX_RANKS) continue;
    *rank = (int)own;
    *size = (int)all;
    return true;
  }
  return false;
}

bool sct_job_rank(int *rank, int *size) {
  static _Atomic int known_rank, known_size;
  if (!known_size && sct_mpi_world_rank(rank, size)) {
    known_rank = *rank;
    known_size = *size;
  }
  *rank = known_rank;
  *size = known_size ? known_size : 1;
  return known_size || launcher_rank(rank, size);
}
