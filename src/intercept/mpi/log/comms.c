/* Gives a communicator an identity and a tree on which its ranks agree without talking. Open MPI
 * takes as long to translate one rank as the job is large, so only a few are translated. */
#include "intercept/mpi/log/internal.h"

#include <stdlib.h>

struct sct_shared_log *sct_log;
_Thread_local bool sct_is_logged_thread SCT_TLS_MODEL;

void sct_log_start(void) {
  int size;
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  sct_log = sct_core->calls.log_begin(size);
  sct_is_logged_thread = sct_log;
  if (sct_log) sct_known_comm(MPI_COMM_WORLD)->logged.identity = 1;
}

void sct_log_stop(void) { sct_log = NULL; }

int sct_learn_world_rank(MPI_Comm comm, struct sct_known_comm *known, int partner) {
  SCT_KEEP_ERRNO;
  int world_rank = sct_rank_in_world(comm, known->inter, partner);
  sct_mpi_lock();
  if (!known->world_ranks) known->world_ranks = calloc((size_t)known->partners, sizeof(int));
  if (known->world_ranks) known->world_ranks[partner] = world_rank + 1;
  sct_mpi_unlock();
  return world_rank;
}

static uint64_t hash_of_group(MPI_Comm comm, bool remote, int size) {
  enum { RANKS_ASKED = 16 };
  uint64_t hash = (uint64_t)size;
  for (int rank = size - 1; rank >= 0; rank -= size / RANKS_ASKED + 1)
    hash = sct_hash_pair(hash, (uint64_t)sct_rank_in_world(comm, remote, rank));
  return hash;
}

static uint64_t hash_of_members(MPI_Comm comm, const struct sct_known_comm *known) {
  return hash_of_group(comm, false, known->size) +
         (known->inter ? hash_of_group(comm, true, known->partners) : 0);
}

/* How many communicators were made with some members, or the identity that a handle will have. */
struct number {
  struct sct_entry entry;
  uint64_t value;
};
enum { OF_MEMBERS, OF_HANDLE };
static struct sct_table numbers;

/* Under the lock. NULL if memory ran out. */
static struct number *number_for(uint64_t key, int kind) {
  struct number *number = sct_table_find(&numbers, key, (uint64_t)kind);
  if (!number && (number = calloc(1, sizeof *number)))
    sct_table_add(&numbers, &number->entry, key, (uint64_t)kind);
  return number;
}

/* One that was promised, or else made past the wrappers. */
void sct_identify_comm(MPI_Comm comm, struct sct_known_comm *known) {
  SCT_KEEP_ERRNO;
  sct_mpi_lock();
  struct number *promised = sct_table_find(&numbers, SCT_HANDLE(comm), OF_HANDLE);
  if (promised) sct_table_remove(&numbers, &promised->entry);
  sct_mpi_unlock();
  known->logged.identity = promised ? promised->value : hash_of_members(comm, known) | 1;
  free(promised);
}

void sct_promise_identity(MPI_Comm comm, uint64_t identity) {
  SCT_KEEP_ERRNO;
  sct_mpi_lock();
  struct number *promised = number_for(SCT_HANDLE(comm), OF_HANDLE);
  if (promised) promised->value = identity;
  sct_mpi_unlock();
}

void sct_identify_by_members(MPI_Comm comm, struct sct_known_comm *known) {
  SCT_KEEP_ERRNO;
  uint64_t members = hash_of_members(comm, known);
  sct_mpi_lock();
  struct number *made = number_for(members, OF_MEMBERS);
  known->logged.identity = sct_hash_pair(members, made ? ++made->value : 0) | 1;
  sct_mpi_unlock();
}

/* The two groups of an intercommunicator stand in one row, with the lower leader first. */
struct row {
  MPI_Comm comm;
  int local_first, local_size, remote_first;
};

static int member_at(struct row row, int position) {
  bool local = position >= row.local_first && position < row.local_first + row.local_size;
  return sct_rank_in_world(row.comm, !local,
                           position - (local ? row.local_first : row.remote_first));
}

/* The log outlives its communicators, so trees are kept for good, and equal ones are shared. */
static const struct sct_comm_tree *kept(const struct sct_comm_tree *tree) {
  enum { MOST_TREES = 4096 };
  static struct sct_table trees;
  uint64_t hash = sct_hash_pair((uint64_t)tree->has_parent, (uint64_t)tree->parent);
  for (int i = 0; i < tree->child_count; i++)
    hash = sct_hash_pair(hash, (uint64_t)tree->children[i]);
  sct_mpi_lock();
  struct {
    struct sct_entry entry;
    struct sct_comm_tree tree;
  } *found = sct_table_find(&trees, hash, (uint64_t)tree->child_count);
  if (!found && trees.count < MOST_TREES && (found = malloc(sizeof *found))) {
    found->tree = *tree;
    sct_table_add(&trees, &found->entry, hash, (uint64_t)tree->child_count);
  }
  sct_mpi_unlock();
  return found ? &found->tree : NULL;
}

const struct sct_comm_tree *sct_tree_of(MPI_Comm comm, const struct sct_known_comm *known) {
  SCT_KEEP_ERRNO;
  bool remote_first =
      known->inter && sct_rank_in_world(comm, true, 0) < sct_rank_in_world(comm, false, 0);
  struct row row = {comm, remote_first ? known->partners : 0, known->size,
                    remote_first ? 0 : known->size};
  struct sct_comm_tree tree = sct_tree_at(row.local_first + known->rank, known->peers);
  if (tree.has_parent) tree.parent = member_at(row, tree.parent);
  for (int i = 0; i < tree.child_count; i++) tree.children[i] = member_at(row, tree.children[i]);
  return kept(&tree);
}
