#include "intercept/mpi/roll/job_id.h"

#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* FNV-1a, carried on from `hash`. */
static uint64_t hash_text(uint64_t hash, const char *text) {
  if (!hash) hash = 0xcbf29ce484222325U;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
  return hash;
}

/* 0 unless the first of the variables is set. */
static uint64_t hash_variables(const char *const *names) {
  uint64_t hash = 0;
  for (; *names; names++) {
    const char *value = getenv(*names);
    if (!value && !hash) return 0;
    hash = hash_text(hash_text(hash, value ? value : ""), " ");
  }
  return hash;
}
#define HASH_VARIABLES(...) hash_variables((const char *const[]){__VA_ARGS__, NULL})

static bool is_number(const char *variable, int number) {
  const char *value = getenv(variable);
  return value && strtol(value, NULL, 10) == number;
}

/* MPICH's launcher puts no name for the job into the environment, and MPICH does not export its
 * PMI functions. So this asks as they do: a line for a line, on a socket that is idle by now. */
static uint64_t ask_hydra(void) {
  enum { PATIENCE_MS = 60000 };
  static const char question[] = "cmd=get_my_kvsname\n";
  const char *number = getenv("PMI_FD");
  struct pollfd launcher = {.fd = number ? (int)strtol(number, NULL, 10) : -1, .events = POLLIN};
  if (send(launcher.fd, question, strlen(question), MSG_NOSIGNAL) < 0) return 0;
  char answer[512] = "";
  for (size_t length = 0; !strchr(answer, '\n') && length < sizeof answer - 1;) {
    int ready = poll(&launcher, 1, PATIENCE_MS);
    if (ready < 0) continue; /* a signal came, and MPI must not get the answer for its own */
    ssize_t part = ready ? recv(launcher.fd, answer + length, sizeof answer - 1 - length, 0) : 0;
    if (part <= 0) return 0;
    length += (size_t)part;
  }
  return strstr(answer, "kvsname=") ? hash_text(0, answer) : 0;
}

/* An MPI's own launcher comes first, as it may run inside a job or a step of the batch system. */
uint64_t sct_job_id(int size) {
  uint64_t id = HASH_VARIABLES("OMPI_MCA_orte_precondition_transports");
  if (!id) id = HASH_VARIABLES("I_MPI_HYDRA_UUID");
  if (!id) id = HASH_VARIABLES("PMIX_NAMESPACE");
  if (!id && getenv("HYDI_CONTROL_FD")) return ask_hydra();
  if (!id) id = HASH_VARIABLES("PALS_APID");
  if (!id) id = HASH_VARIABLES("ALPS_APP_ID");
  if (!id && is_number("FLUX_JOB_SIZE", size))
    id = HASH_VARIABLES("FLUX_JOB_ID", "FLUX_JOB_ID_PATH");
  if (!id && is_number("SLURM_STEP_NUM_TASKS", size))
    id = HASH_VARIABLES("SLURM_STEP_ID", "SLURM_JOB_ID", "SLURM_RESTART_COUNT");
  return id;
}
