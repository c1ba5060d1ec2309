/* A rank that does not want the ideal network may not even have these wrappers, so it cannot be
 * asked. The others find each other through MPI's name service instead, up and down a binary tree.
 *
 * Rank 0 says yes only within one PATIENCE, and the others listen for two. So all get one answer,
 * unless a rank stands still for a whole PATIENCE in between. */
#include "intercept/mpi/ideal/internal.h"

#include <stdio.h>
#include <time.h>

static const double PATIENCE = 3, PATIENCE_PER_RANK = 0.002; /* seconds */
static const char PORT[] = "on";
enum { TAG = 32767, NAME_SIZE = 48 };

static int rank, size;
static bool by_name;
static MPI_Info scope;

static const char *name_of(char name[NAME_SIZE], const char *word, int speaker) {
  snprintf(name, NAME_SIZE, "sct-ideal-%s-%d", word, speaker);
  return name;
}

static bool publish(const char *word) {
  char name[NAME_SIZE];
  return PMPI_Publish_name(name_of(name, word, rank), scope, PORT) == MPI_SUCCESS;
}

static void withdraw(const char *word) {
  char name[NAME_SIZE];
  PMPI_Unpublish_name(name_of(name, word, rank), scope, PORT);
}

static bool is_published(const char *word, int speaker) {
  char name[NAME_SIZE], port[MPI_MAX_PORT_NAME];
  return PMPI_Lookup_name(name_of(name, word, speaker), scope, port) == MPI_SUCCESS;
}

static bool have_name_service(void) {
  if (!publish("test")) return false;
  bool works = is_published("test", rank);
  withdraw("test");
  return works;
}

/* Without a name service, empty messages take the place of names. */
static void say(const char *word, int first_listener, int last_listener) {
  if (by_name) publish(word);
  for (int listener = first_listener; !by_name && listener <= last_listener; listener++) {
    MPI_Request request;
    if (listener < size && !PMPI_Isend(NULL, 0, MPI_BYTE, listener, TAG, MPI_COMM_WORLD, &request))
      PMPI_Request_free(&request);
  }
}

static bool has_said(const char *word, int speaker) {
  if (by_name) return is_published(word, speaker);
  int found = 0;
  PMPI_Iprobe(speaker, TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  return found && !PMPI_Recv(NULL, 0, MPI_BYTE, speaker, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static bool hear(const char *word, int speaker, double deadline) {
  struct timespec pause = {.tv_nsec = 100000};
  while (speaker < size && !has_said(word, speaker)) {
    if (PMPI_Wtime() > deadline) return false;
    nanosleep(&pause, NULL);
    if (pause.tv_nsec < 100000000) pause.tv_nsec += pause.tv_nsec / 4; /* spares the server */
  }
  return true;
}

static bool vote(void) {
  double start = PMPI_Wtime(), patience = PATIENCE + PATIENCE_PER_RANK * size;
  int parent = (rank - 1) / 2, left = 2 * rank + 1, right = left + 1;
  if (!hear("ready", left, start + patience) || !hear("ready", right, start + patience))
    return false;
  if (rank > 0) say("ready", parent, parent);
  bool agreed = rank == 0 || hear("go", parent, start + 2 * patience);
  if (agreed) {
    say("go", left, right);
    PMPI_Barrier(MPI_COMM_WORLD);
  }
  if (by_name && rank > 0) withdraw("ready");
  if (by_name && agreed) withdraw("go");
  return agreed;
}

static MPI_Errhandler swap_handler(MPI_Comm comm, MPI_Errhandler handler) {
  MPI_Errhandler previous;
  PMPI_Comm_get_errhandler(comm, &previous);
  PMPI_Comm_set_errhandler(comm, handler);
  return previous;
}

static void restore_handler(MPI_Comm comm, MPI_Errhandler handler) {
  PMPI_Comm_set_errhandler(comm, handler);
  PMPI_Errhandler_free(&handler);
}

bool sct_all_ranks_agree(void) {
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size == 1) return true;
  /* A name that is not there is an error: of MPI_COMM_WORLD in MPI 3, of MPI_COMM_SELF in 4. */
  MPI_Errhandler world = swap_handler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  MPI_Errhandler self = swap_handler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  PMPI_Info_create(&scope);
  PMPI_Info_set(scope, "range", "nspace"); /* Open MPI's jobs may share a name server */
  by_name = have_name_service();
  bool agreed = vote();
  PMPI_Info_free(&scope);
  restore_handler(MPI_COMM_SELF, self);
  restore_handler(MPI_COMM_WORLD, world);
  return agreed;
}
