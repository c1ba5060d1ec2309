/* MPI's name service as a board. One server holds it all, so this is the second choice. */
#include "base/map.h"
#include "base/weak_mpi.h"
#include "intercept/mpi/roll/board.h"

#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

/* 0 unless the first of the variables is set. */
static uint64_t hash_variables(const char *const *names) {
  uint64_t hash = 0;
  for (; *names; names++) {
    const char *value = getenv(*names);
    if (!value && !hash) return 0;
    hash = sct_hash_pair(hash, sct_hash_text(value ? value : ""));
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
  return strstr(answer, "kvsname=") ? sct_hash_text(answer) : 0;
}

/* A hash of the launcher's name for this job of `size` ranks, or 0 if it gives none. It tells the
 * job from others that share its name service, which may keep a killed job's names. An MPI's own
 * launcher comes first, as it may run inside a job or a step of the batch system. */
static uint64_t job_id(int size) {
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

struct entry {
  struct entry *next;
  char name[64], port[MPI_MAX_PORT_NAME];
};

static struct entry *posted;
static uint64_t job;

enum action { PUBLISH, LOOK_UP, UNPUBLISH };

static MPI_Errhandler mute(MPI_Comm comm) {
  MPI_Errhandler previous;
  PMPI_Comm_get_errhandler(comm, &previous);
  PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  return previous;
}

static void restore(MPI_Comm comm, MPI_Errhandler handler) {
  PMPI_Comm_set_errhandler(comm, handler);
  PMPI_Errhandler_free(&handler);
}

static bool ask_server(enum action action, struct entry *entry) {
  /* A name that is not there is an error: of MPI_COMM_WORLD in MPI 3, of MPI_COMM_SELF in 4. */
  MPI_Errhandler world = mute(MPI_COMM_WORLD), self = mute(MPI_COMM_SELF);
  MPI_Info scope;
  PMPI_Info_create(&scope);
  PMPI_Info_set(scope, "range", "nspace"); /* Open MPI's jobs may share a name server */
  int error = action == PUBLISH   ? PMPI_Publish_name(entry->name, scope, entry->port)
              : action == LOOK_UP ? PMPI_Lookup_name(entry->name, scope, entry->port)
                                  : PMPI_Unpublish_name(entry->name, scope, entry->port);
  PMPI_Info_free(&scope);
  restore(MPI_COMM_SELF, self);
  restore(MPI_COMM_WORLD, world);
  return error == MPI_SUCCESS;
}

static struct entry entry_for(int author, const char *key) {
  struct entry entry = {0};
  snprintf(entry.name, sizeof entry.name, "sct-%" PRIx64 "-%s-%d", job, key, author);
  return entry;
}

static bool publish(int author, const char *key, const char *text) {
  struct entry *entry = malloc(sizeof *entry);
  if (!entry) return false;
  *entry = entry_for(author, key);
  snprintf(entry->port, sizeof entry->port, "%s", text);
  if (!ask_server(PUBLISH, entry)) {
    free(entry);
    return false;
  }
  entry->next = posted;
  posted = entry;
  return true;
}

static bool look_up(int author, const char *key, char text[SCT_BOARD_TEXT]) {
  struct entry entry = entry_for(author, key);
  if (!ask_server(LOOK_UP, &entry)) return false;
  snprintf(text, SCT_BOARD_TEXT, "%.*s", SCT_BOARD_TEXT - 1, entry.port);
  return true;
}

int sct_name_service_stages(struct sct_stage *stages, int rank, int size) {
  static const struct sct_board board = {publish, look_up};
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  /* A spawned job would take the names of its parent for its own. */
  if (parent != MPI_COMM_NULL) return 0;
  job = job_id(size);
  if (!job) return 0;
  char text[SCT_BOARD_TEXT];
  stages[0] = (struct sct_stage){&board, rank, size, NULL};
  return publish(rank, "test", "on") && look_up(rank, "test", text);
}

void sct_name_service_clear(void) {
  while (posted) {
    struct entry *entry = posted;
    posted = entry->next;
    ask_server(UNPUBLISH, entry);
    free(entry);
  }
}
