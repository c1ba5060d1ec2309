/* MPI's name service as a board. One server holds it all, so this is the second choice. */
#include "intercept/mpi/roll/board.h"

#include "base/weak_mpi.h"
#include "intercept/mpi/roll/job_id.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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
  job = sct_job_id(size);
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
