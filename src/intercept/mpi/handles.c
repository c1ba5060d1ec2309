#include "intercept/mpi/handles.h"

#include "intercept/mpi/table.h"

#include <stdlib.h>

struct sct_cache sct_type_cache, sct_comm_cache, sct_window_cache;

static bool has_room(struct sct_cache *cache, uint64_t handle) {
  return !sct_cache_slot(cache, handle)->handle;
}

/* Under the lock, if there is room. */
static void remember(struct sct_cache *cache, uint64_t handle, union sct_cached value) {
  struct sct_cache_slot *slot = sct_cache_slot(cache, handle);
  slot->value = value;
  slot->handle = handle;
}

/* MPI may hold its own lock here, so this takes none. */
static int forget(struct sct_cache *cache, uint64_t handle) {
  atomic_compare_exchange_strong(&sct_cache_slot(cache, handle)->handle, &handle, 0);
  return MPI_SUCCESS;
}

static int forget_type(MPI_Datatype type, int key, void *value, void *cache) {
  (void)key, (void)value;
  return forget(cache, SCT_HANDLE(type));
}

static int forget_window(MPI_Win window, int key, void *value, void *cache) {
  (void)key, (void)value;
  return forget(cache, SCT_HANDLE(window));
}

static atomic_uint freed_comms[1 << SCT_CACHE_BITS];

static atomic_uint *freed_in_slot_of(MPI_Comm comm) {
  return &freed_comms[sct_cache_slot(&sct_comm_cache, SCT_HANDLE(comm)) - sct_comm_cache.slots];
}

unsigned sct_freed_comms_like(MPI_Comm comm) { return *freed_in_slot_of(comm); }

static int forget_comm(MPI_Comm comm, int key, void *value, void *cache) {
  (void)key;
  struct sct_known_comm *known = value;
  forget(cache, SCT_HANDLE(comm));
  ++*freed_in_slot_of(comm);
  free((void *)known->world_ranks);
  free(known->neighbours);
  free(known);
  return MPI_SUCCESS;
}

/* An invalid handle is an error of MPI_COMM_WORLD in MPI 3, and of MPI_COMM_SELF in MPI 4. These
 * are the program's own handlers of the two while they are set aside, or MPI_ERRHANDLER_NULL. */
struct handlers {
  MPI_Errhandler world, self;
};

static MPI_Errhandler set_aside(MPI_Comm comm) {
  MPI_Errhandler handler;
  PMPI_Comm_get_errhandler(comm, &handler);
  if (handler == MPI_ERRORS_ARE_FATAL || handler == MPI_ERRORS_RETURN)
    PMPI_Errhandler_free(&handler);
  else
    PMPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  return handler;
}

static void put_back(MPI_Comm comm, MPI_Errhandler handler) {
  if (handler == MPI_ERRHANDLER_NULL) return;
  PMPI_Comm_set_errhandler(comm, handler);
  PMPI_Errhandler_free(&handler);
}

/* Where threads may be in MPI at once, another one could miss its handler, so they stay.
 * After a handler, MPICH 4.3 returns MPI_SUCCESS and sets no result. So each result below starts
 * as a value that means failure. */
static struct handlers mute(void) {
  int finalized = 0;
  if (sct_mpi_concurrent || PMPI_Finalized(&finalized) || finalized)
    return (struct handlers){MPI_ERRHANDLER_NULL, MPI_ERRHANDLER_NULL};
  return (struct handlers){set_aside(MPI_COMM_WORLD), set_aside(MPI_COMM_SELF)};
}

static void unmute(const struct handlers *handlers) {
  put_back(MPI_COMM_WORLD, handlers->world);
  put_back(MPI_COMM_SELF, handlers->self);
}

/* Until the block ends, asking about a handle reaches neither the program's handlers nor errno. */
#define UNNOTICED                                                                                  \
  SCT_KEEP_ERRNO;                                                                                  \
  __attribute__((cleanup(unmute), unused)) const struct handlers handlers_ = mute()

uint64_t sct_learn_type(MPI_Datatype type) {
  static int key = MPI_KEYVAL_INVALID;
  if (!type || type == MPI_DATATYPE_NULL) return 0;
  UNNOTICED;
  MPI_Count size = -1;
  if (PMPI_Type_size_x(type, &size) || size < 0) return 0;
  sct_mpi_lock();
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Type_create_keyval(MPI_TYPE_NULL_COPY_FN, forget_type, &key, &sct_type_cache);
  if (has_room(&sct_type_cache, SCT_HANDLE(type)) && !PMPI_Type_set_attr(type, key, NULL))
    remember(&sct_type_cache, SCT_HANDLE(type), (union sct_cached){.size = (uint64_t)size});
  sct_mpi_unlock();
  return (uint64_t)size;
}

/* Frees the group. */
static int size_of(MPI_Group group) {
  int size = 0;
  PMPI_Group_size(group, &size);
  PMPI_Group_free(&group);
  return size;
}

int sct_learn_window(MPI_Win window) {
  static int key = MPI_KEYVAL_INVALID;
  if (!window || window == MPI_WIN_NULL) return 0;
  UNNOTICED;
  MPI_Group group = MPI_GROUP_NULL;
  if (PMPI_Win_get_group(window, &group) || group == MPI_GROUP_NULL) return 0;
  int size = size_of(group);
  sct_mpi_lock();
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Win_create_keyval(MPI_WIN_NULL_COPY_FN, forget_window, &key, &sct_window_cache);
  if (has_room(&sct_window_cache, SCT_HANDLE(window)) && !PMPI_Win_set_attr(window, key, NULL))
    remember(&sct_window_cache, SCT_HANDLE(window), (union sct_cached){.size = (uint64_t)size});
  sct_mpi_unlock();
  return size;
}

int sct_file_ranks(MPI_File file) {
  if (!file || file == MPI_FILE_NULL) return 0;
  SCT_KEEP_ERRNO;
  MPI_Group group = MPI_GROUP_NULL;
  return PMPI_File_get_group(file, &group) || group == MPI_GROUP_NULL ? 0 : size_of(group);
}

int sct_rank_in_world(MPI_Comm comm, bool remote, int rank) {
  MPI_Group group, world;
  int world_rank = MPI_UNDEFINED;
  (remote ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group);
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_translate_ranks(group, 1, &rank, world, &world_rank);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  return world_rank == MPI_UNDEFINED ? -2 : world_rank;
}

static void count_neighbours(MPI_Comm comm, struct sct_known_comm *known) {
  int topology = MPI_UNDEFINED, count = 0, weighted;
  PMPI_Topo_test(comm, &topology);
  known->has_topology = topology != MPI_UNDEFINED;
  if (topology == MPI_CART) PMPI_Cartdim_get(comm, &count);
  if (topology == MPI_GRAPH) PMPI_Graph_neighbors_count(comm, known->rank, &count);
  known->sources = known->destinations = topology == MPI_CART ? 2 * count : count;
  if (topology == MPI_DIST_GRAPH)
    PMPI_Dist_graph_neighbors_count(comm, &known->sources, &known->destinations, &weighted);
}

static struct sct_known_comm *describe(MPI_Comm comm) {
  struct sct_known_comm *known = calloc(1, sizeof *known);
  if (!known) return NULL;
  int inter = 0;
  PMPI_Comm_rank(comm, &known->rank);
  PMPI_Comm_size(comm, &known->size);
  PMPI_Comm_test_inter(comm, &inter);
  known->inter = inter;
  known->partners = known->peers = known->size;
  if (inter) {
    PMPI_Comm_remote_size(comm, &known->partners);
    known->peers += known->partners;
  } else {
    count_neighbours(comm, known);
  }
  return known;
}

struct sct_known_comm *sct_learn_comm(MPI_Comm comm) {
  static int key = MPI_KEYVAL_INVALID;
  static struct sct_known_comm unknown;
  if (!comm || comm == MPI_COMM_NULL) return &unknown;
  UNNOTICED;
  struct sct_known_comm *known = NULL;
  int found = 1;
  sct_mpi_lock();
  if (key == MPI_KEYVAL_INVALID)
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_comm, &key, &sct_comm_cache);
  if (!PMPI_Comm_get_attr(comm, key, (void *)&known, &found) && !found) {
    known = describe(comm);
    if (known) PMPI_Comm_set_attr(comm, key, known);
  }
  if (known && has_room(&sct_comm_cache, SCT_HANDLE(comm)))
    remember(&sct_comm_cache, SCT_HANDLE(comm), (union sct_cached){.comm = known});
  sct_mpi_unlock();
  return known ? known : &unknown;
}
