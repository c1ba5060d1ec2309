/* Usage: ending [HABIT]
 * Rank 0 works for 0.4 s while the others wait for it. Each rank prints one line as it ends, which
 * counts what no measurement may cause: stray messages, and calls of the program's callbacks. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef TIMERS
#include <sct.h>
#endif

static int rank, size, disturbed;

static int on_copy(MPI_Comm comm, int key, void *extra, void *from, void *to, int *keep) {
  disturbed++;
  *keep = 0;
  return MPI_SUCCESS;
}

static void on_error(MPI_Comm *comm, int *code, ...) { disturbed++; }

static int send_farewell(MPI_Comm comm, int key, void *value, void *extra) {
  return MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
}

static void watch(MPI_Comm comm) {
  int key;
  MPI_Errhandler handler;
  MPI_Comm_create_keyval(on_copy, MPI_COMM_NULL_DELETE_FN, &key, NULL);
  MPI_Comm_set_attr(comm, key, NULL);
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(comm, handler);
  MPI_Errhandler_free(&handler);
}

static void say_farewell(void) {
  int key, other;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, send_farewell, &key, NULL);
  if (rank == 1) MPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  if (rank == 0) MPI_Recv(&other, 1, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void use_up_communicators(void) {
  MPI_Comm comm;
  MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
  while (MPI_Comm_dup(MPI_COMM_SELF, &comm) == MPI_SUCCESS) continue;
}

static void end(void) {
  MPI_Finalize();
  char line[64];
  snprintf(line, sizeof line, "disturbed %d times\n", disturbed);
  fputs(line, stdout);
}

/* For the destructor of a library, which runs after libsct's if this file is built as one. */
static int left_open;
__attribute__((destructor)) static void unload(void) {
  if (left_open) end();
}

int main(int argc, char **argv) {
  const char *habit = argc > 1 ? argv[1] : "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  watch(MPI_COMM_WORLD);
#ifdef TIMERS
  MPI_Comm pair;
  MPI_Comm_split(MPI_COMM_WORLD, rank / 2, rank, &pair);
  watch(pair);
  sct_init(10, "model", pair);
  sct_new_context("all", MPI_COMM_WORLD);
  sct_context_start(sct_new_context("pair", pair));
  sct_start(sct_timer("work"));
#endif
  if (rank == 0) usleep(400000);
  int sum, stray;
  MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
#ifdef TIMERS
  sct_stop(sct_timer("work"));
#endif
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &stray, MPI_STATUS_IGNORE);
  if (strcmp(habit, "farewell") == 0)
    say_farewell();
  else
    disturbed += stray;
  if (strcmp(habit, "greedy") == 0) use_up_communicators();
  if (strcmp(habit, "destructor") == 0)
    left_open = 1;
  else if (strcmp(habit, "atexit") == 0)
    atexit(end);
  else
    end();
  return 0;
}
