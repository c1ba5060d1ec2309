/* All ranks of a communicator make its collectives in one order, so their number tells which belong
 * together. */
#include "intercept/mpi/log/internal.h"

#include <stdlib.h>

static enum sct_collective_role role_in(enum sct_flow flow, const struct sct_known_comm *known,
                                        int root) {
  bool is_root = root == (known->inter ? MPI_ROOT : known->rank);
  if (flow == SCT_TO_ROOT) return is_root ? SCT_AWAITS_ALL : SCT_AWAITS_NONE;
  if (flow != SCT_FROM_ROOT) return flow == SCT_UPWARDS ? SCT_AWAITS_LOWER_RANKS : SCT_AWAITS_ALL;
  if (is_root) return SCT_BROADCASTS;
  return root == MPI_PROC_NULL ? SCT_IGNORES_BROADCAST : SCT_AWAITS_BROADCAST;
}

static void take_turn(struct sct_logged_comm *logged, enum sct_collective_role role,
                      MPI_Request request) {
  int32_t turn = (int32_t)(logged->collectives++ & INT32_MAX);
  sct_log_note((struct sct_log_entry){
      logged->tree ? SCT_LOGGED_COLLECTIVE : SCT_LOGGED_UNFOLLOWED, (uint8_t)role, turn,
      .collective = {sct_logged_request(request), logged->identity, logged->tree}});
}

void sct_log_collective(enum sct_flow flow, MPI_Comm comm, int root, MPI_Request request) {
  struct sct_known_comm *known = sct_identified_comm(comm);
  if (known->peers < 2) {
    sct_log_empty(request);
    return;
  }
  if (sct_log_is_open() && !known->logged.tree) known->logged.tree = sct_tree_of(comm, known);
  take_turn(&known->logged, role_in(flow, known, root), request);
}

void sct_log_derived(MPI_Comm parent, MPI_Comm comm) {
  struct sct_known_comm *known = sct_identified_comm(parent), *child = sct_known_comm(comm);
  if (!known->size) return;
  sct_log_collective(SCT_ALL_TO_ALL, parent, 0, MPI_REQUEST_NULL);
  uint64_t identity = sct_next_child(known);
  if (child->size) child->logged.identity = identity;
}

void sct_log_promised(MPI_Comm parent, MPI_Comm comm, MPI_Request request) {
  struct sct_known_comm *known = sct_identified_comm(parent);
  if (!known->size) return;
  sct_log_collective(SCT_ALL_TO_ALL, parent, 0, request);
  sct_promise_identity(comm, sct_next_child(known));
}

void sct_log_joined(MPI_Comm comm) {
  struct sct_known_comm *known = sct_known_comm(comm);
  if (!known->size) return;
  sct_identify_by_members(comm, known);
  sct_log_collective(SCT_ALL_TO_ALL, comm, 0, MPI_REQUEST_NULL);
}

/* Its sources, and then its destinations. NULL if memory ran out. */
static int *list_neighbours(MPI_Comm comm, const struct sct_known_comm *known) {
  SCT_KEEP_ERRNO;
  int count = known->sources + known->destinations, topology = MPI_UNDEFINED;
  int *ranks = calloc(2 * (size_t)count + 1, sizeof *ranks);
  if (!ranks) return NULL;
  int *destinations = ranks + known->sources, *weights = ranks + count;
  PMPI_Topo_test(comm, &topology);
  if (topology == MPI_DIST_GRAPH) {
    PMPI_Dist_graph_neighbors(comm, known->sources, ranks, weights, known->destinations,
                              destinations, weights + known->sources);
    return ranks;
  }
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors(comm, known->rank, known->sources, ranks);
  for (int i = 0; topology == MPI_CART && i < known->sources; i += 2)
    PMPI_Cart_shift(comm, i / 2, 1, &ranks[i], &ranks[i + 1]);
  for (int i = 0; i < known->sources; i++) destinations[i] = ranks[i];
  return ranks;
}

/* It is logged as the messages that it stands for, with a tag that no program can use. */
void sct_log_neighbours(MPI_Comm comm, uint64_t bytes, MPI_Request request) {
  enum { TAG = INT32_MIN };
  struct sct_known_comm *known = sct_known_comm(comm);
  if (!known->has_topology) return;
  if (!known->neighbours) known->neighbours = list_neighbours(comm, known);
  if (!known->neighbours) {
    sct_log_unfollowed();
    return;
  }
  for (int i = 0; i < known->destinations; i++)
    sct_log_send(comm, known->neighbours[known->sources + i], TAG, SCT_BUFFERED_OR_READY_SEND,
                 bytes, request);
  for (int i = 0; i < known->sources; i++) sct_log_posted(comm, known->neighbours[i], TAG, request);
}

/* A window or a file has the ranks of a communicator, which the program may free before it. */
struct object {
  struct sct_entry entry;
  struct sct_logged_comm logged;
};
static struct sct_table objects;

void sct_log_opened(MPI_Comm comm, struct sct_logged_object opened) {
  struct sct_known_comm *known = sct_identified_comm(comm);
  if (known->peers < 2) return;
  SCT_KEEP_ERRNO;
  if (!known->logged.tree) known->logged.tree = sct_tree_of(comm, known);
  take_turn(&known->logged, SCT_AWAITS_ALL, MPI_REQUEST_NULL);
  struct sct_logged_comm logged = {.identity = sct_next_child(known), .tree = known->logged.tree};
  struct object *object = opened.is_null ? NULL : malloc(sizeof *object);
  if (!object) return;
  object->logged = logged;
  sct_mpi_lock();
  sct_table_add(&objects, &object->entry, opened.handle, opened.is_file);
  sct_mpi_unlock();
}

static struct object *find(struct sct_logged_object wanted, bool take_out) {
  sct_mpi_lock();
  struct object *object = sct_table_find(&objects, wanted.handle, wanted.is_file);
  if (object && take_out) sct_table_remove(&objects, &object->entry);
  sct_mpi_unlock();
  return object;
}

void sct_log_together(struct sct_logged_object shared, MPI_Request request) {
  struct object *object = find(shared, false);
  if (object) take_turn(&object->logged, SCT_AWAITS_ALL, request);
}

void sct_log_closing(struct sct_logged_object closed) {
  SCT_KEEP_ERRNO;
  struct object *object = find(closed, true);
  if (object) take_turn(&object->logged, SCT_AWAITS_ALL, MPI_REQUEST_NULL);
  free(object);
}
