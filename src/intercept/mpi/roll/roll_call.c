#include "intercept/mpi/roll/roll_call.h"

#include "base/loader_error.h"
#include "base/weak_mpi.h"
#include "intercept/mpi/roll/board.h"

#include <stdlib.h>
#include <time.h>

/* The highest that every MPI has, as a rank that has left may be sending the program's messages. */
enum { TAG = 32767 };

static void tell(int rank) { PMPI_Send(NULL, 0, MPI_BYTE, rank, TAG, MPI_COMM_WORLD); }

static bool hear_from(int rank, double deadline) {
  int came = 0;
  for (long pause = 10000; PMPI_Wtime() < deadline; pause += pause < 200000000 ? pause / 8 : 0) {
    PMPI_Iprobe(rank, TAG, MPI_COMM_WORLD, &came, MPI_STATUS_IGNORE);
    if (came) break;
    nanosleep(&(struct timespec){.tv_nsec = pause}, NULL);
  }
  if (came) PMPI_Recv(NULL, 0, MPI_BYTE, rank, TAG, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return came;
}

/* Makes sure that the ranks that hold the answers are all still there. If one of them does not
 * come, it fails on all. */
static bool shake_hands(const struct sct_roll *roll) {
  double start = PMPI_Wtime(), limit = SCT_ROLL_BREAKDOWN * roll->patience;
  for (int i = 0; i < roll->child_count; i++)
    if (!hear_from(roll->children[i], start + limit)) return false;
  if (roll->has_parent) {
    tell(roll->parent);
    /* The root may have heard from the last rank just before its own deadline. */
    if (!hear_from(roll->parent, start + 2 * limit)) return false;
  }
  for (int i = 0; i < roll->child_count; i++) tell(roll->children[i]);
  return true;
}

static const double PATIENCE = 3, PATIENCE_PER_RANK = 0.002; /* seconds */

static struct sct_attendance attendance;

static int count_present(const struct sct_roll *roll) {
  int count = 0;
  for (int rank = 0; rank < roll->size; rank++) count += roll->answers[rank] != 0;
  return count;
}

/* Now and not at the end, since Open MPI does this by messages on MPI_COMM_WORLD. A rank that was
 * still at work could take one for its own. */
static void join_reporters(const struct sct_roll *roll, int *members) {
  int count = 0;
  for (int rank = 0; rank < roll->size; rank++)
    if (roll->answers[rank]) members[count++] = rank;
  MPI_Group world, group;
  MPI_Comm comm;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_incl(world, count, members, &group);
  PMPI_Comm_create_group(MPI_COMM_WORLD, group, 0, &comm);
  PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  attendance = (struct sct_attendance){SCT_SOME_RANKS, PMPI_Comm_c2f(comm)};
}

static bool collect(struct sct_roll *roll) {
  if (roll->size == 1) return true;
  struct sct_stage stages[SCT_MOST_STAGES];
  int count = sct_pmix_stages(stages, roll->rank, roll->size);
  if (!count) count = sct_name_service_stages(stages, roll->rank, roll->size);
  return count && sct_roll_collect(roll, stages, count);
}

static void call(struct sct_roll *roll, int *members) {
  if (!collect(roll)) {
    attendance.kind = SCT_UNKNOWN_RANKS;
    return;
  }
  if (!roll->answers[roll->rank] || !shake_hands(roll)) return;
  if (count_present(roll) < roll->size) {
    join_reporters(roll, members);
    return;
  }
  /* Polling has spread the ranks out, which would show as waiting in the program. */
  PMPI_Barrier(MPI_COMM_WORLD);
  sct_name_service_clear();
  attendance.kind = SCT_ALL_RANKS;
}

void sct_roll_call(void) {
  SCT_KEEP_DLERROR;
  struct sct_roll roll = {0};
  PMPI_Comm_rank(MPI_COMM_WORLD, &roll.rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &roll.size);
  roll.patience = PATIENCE + PATIENCE_PER_RANK * roll.size;
  /* All that is needed comes first, as the others count on a rank once it has signed in. */
  roll.answers = calloc((size_t)roll.size, 1);
  roll.text = malloc((size_t)roll.size + SCT_BOARD_TEXT);
  int *members = calloc((size_t)roll.size, sizeof *members);
  attendance.kind = SCT_MISSED_ROLL_CALL;
  if (roll.answers && roll.text && members) {
    roll.answers[roll.rank] = 1;
    call(&roll, members);
  }
  free(members);
  free(roll.text);
  free(roll.answers);
}

struct sct_attendance sct_roll_close(void) {
  sct_name_service_clear();
  return attendance;
}
