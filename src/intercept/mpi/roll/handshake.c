/* A board can lose a post, and a rank then leaves the roll call while the others count on it. MPI's
 * collectives cannot be called off, so before any is used, empty messages go up the tree and down
 * again. None can reach the program: a rank writes only to its parent, from which it has just had
 * the answers, and to children that have written to it. */
#include "intercept/mpi/roll/handshake.h"

#include "base/weak_mpi.h"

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

bool sct_roll_shake_hands(const struct sct_roll *roll) {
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
