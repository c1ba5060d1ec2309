/* What the wrappers know about datatypes, communicators and windows, without asking MPI each time.
 * MPI reuses handles, so each cached object carries an attribute whose deletion forgets it.
 * All of this is safe under MPI_THREAD_MULTIPLE.
 *
 * A handle may be invalid even after a call that seems to have succeeded: from 4.3 on, MPICH
 * returns MPI_SUCCESS once it has called the program's error handler. Such a handle has size 0. */
#ifndef SCT_INTERCEPT_MPI_HANDLES_H
#define SCT_INTERCEPT_MPI_HANDLES_H

#include "base/likely.h"
#include "base/map.h"
#include "base/weak_mpi.h"
#include "intercept/process/connection.h"

#include <stdatomic.h>

/* Handles are integers in some MPIs and pointers in others. This is never 0, even for an invalid
 * handle, so 0 can mark an empty slot. */
#define SCT_HANDLE(handle) (2 * (uint64_t)(uintptr_t)(handle) + 1)

struct sct_logged_comm {
  _Atomic uint64_t identity; /* the same on all its ranks; 0 until it is needed */
  uint32_t collectives;
  const struct sct_comm_tree *tree;
};

struct sct_known_comm {
  int rank, size; /* in the local group */
  int partners;   /* the ranks that it can address: those of the remote group, if there is one */
  int peers;      /* of both groups */
  int sources, destinations; /* its neighbours in its topology */
  bool inter, has_topology;
  atomic_bool in_community;
  atomic_int calls; /* that communicate; community.h stops counting after a few */

  /* The log's. */
  struct sct_logged_comm logged;
  uint64_t children;                /* communicators, windows and files made from it so far */
  _Atomic int *_Atomic world_ranks; /* of the partners, plus 1, filled on first use */
  int *neighbours;                  /* likewise */
};

/* Direct-mapped. A slot is never taken from a live object, so readers need no lock. */
enum { SCT_CACHE_BITS = 10 };
struct sct_cache {
  struct sct_cache_slot {
    _Atomic uint64_t handle;
    union sct_cached {
      uint64_t size;
      struct sct_known_comm *comm;
    } value;
  } slots[1 << SCT_CACHE_BITS];
};
extern struct sct_cache sct_type_cache SCT_HIDDEN, sct_comm_cache SCT_HIDDEN,
    sct_window_cache SCT_HIDDEN;

static inline struct sct_cache_slot *sct_cache_slot(struct sct_cache *cache, uint64_t handle) {
  return &cache->slots[handle * SCT_GOLDEN_RATIO >> (64 - SCT_CACHE_BITS)];
}

static inline bool sct_cache_holds(const struct sct_cache_slot *slot, uint64_t handle) {
  return SCT_LIKELY(atomic_load_explicit(&slot->handle, memory_order_acquire) == handle);
}

uint64_t sct_learn_type(MPI_Datatype type);
struct sct_known_comm *sct_learn_comm(MPI_Comm comm) __attribute__((returns_nonnull));
int sct_learn_window(MPI_Win window);

static inline uint64_t sct_type_size(MPI_Datatype type) {
  const struct sct_cache_slot *slot = sct_cache_slot(&sct_type_cache, SCT_HANDLE(type));
  return sct_cache_holds(slot, SCT_HANDLE(type)) ? slot->value.size : sct_learn_type(type);
}

/* Valid until the communicator is freed. It has no ranks if it is invalid or memory failed. */
SCT_ALWAYS_INLINE struct sct_known_comm *sct_known_comm(MPI_Comm comm) {
  const struct sct_cache_slot *slot = sct_cache_slot(&sct_comm_cache, SCT_HANDLE(comm));
  return sct_cache_holds(slot, SCT_HANDLE(comm)) ? slot->value.comm : sct_learn_comm(comm);
}

/* Counts those that share its slot. While this stays the same, a known one has not been freed. */
unsigned sct_freed_comms_like(MPI_Comm comm);

static inline int sct_window_ranks(MPI_Win window) {
  const struct sct_cache_slot *slot = sct_cache_slot(&sct_window_cache, SCT_HANDLE(window));
  return sct_cache_holds(slot, SCT_HANDLE(window)) ? (int)slot->value.size
                                                   : sct_learn_window(window);
}

/* The ranks that opened it. Files have no attributes, so this asks MPI. */
int sct_file_ranks(MPI_File file);

/* Of a rank in the local or the `remote` group; -2 if it is outside MPI_COMM_WORLD. It asks MPI. */
int sct_rank_in_world(MPI_Comm comm, bool remote, int rank);

#endif
