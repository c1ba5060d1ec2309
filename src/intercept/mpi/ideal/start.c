/* Turning the ideal clock on and off. */
#include "intercept/mpi/ideal/internal.h"
#include "intercept/mpi/roll/roll_call.h"

static bool prepared;
static const char *obstacle; /* to starting */

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF, the oldest last. So this comes after the
 * program's own callbacks, which may still communicate. */
static int finish(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  sct_ideal_on = false;
  sct_channel_close();
  return MPI_SUCCESS;
}

static const char *why_not(void) {
  MPI_Comm parent;
  PMPI_Comm_get_parent(&parent);
  if (parent != MPI_COMM_NULL) return SCT_LOST_BEYOND;
  return sct_roll_ideal_obstacle();
}

void sct_ideal_prepare(void) {
  if (prepared) return;
  prepared = true;
  obstacle = why_not();
  if (obstacle) return;
  int key;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  PMPI_Comm_free_keyval(&key);
  sct_known_comm(MPI_COMM_WORLD)->reach = SCT_REACH_WORLD;
  sct_known_comm(MPI_COMM_WORLD)->lineage = 1;
  sct_channel_open();
}

void sct_ideal_start(void) {
  sct_ideal_prepare();
  if (obstacle) {
    sct_ideal_lose(obstacle);
    return;
  }
  sct_follow_this_thread();
  sct_core->calls.ideal_begin();
}
