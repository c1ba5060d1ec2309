#include "cli/baseline/probes.h"

#include <shmem.h>
#include <stdlib.h>

const char sct_model[] = "shmem";

/* A PE may be several collectives ahead of another, so each turn has its own. */
static long syncs[SCT_MOST_REPETITIONS][SHMEM_SYNC_SIZE];
static double *work[2];

void sct_model_begin(void) {
  /* With its memory patcher, every OpenSHMEM program of Open MPI 4.1 crashes as it ends. */
  setenv("OMPI_MCA_memory", "^patcher", 0);
  for (int turn = 0; turn < SCT_MOST_REPETITIONS; turn++)
    for (int i = 0; i < SHMEM_SYNC_SIZE; i++) syncs[turn][i] = SHMEM_SYNC_VALUE;
  shmem_init();
}

void sct_model_end(void) { shmem_finalize(); }

bool sct_model_allocate(struct sct_team *team) {
  size_t work_size = team->largest / 2 + sizeof(double) * (SHMEM_REDUCE_MIN_WRKDATA_SIZE + 1);
  team->send = shmem_malloc(team->room);
  team->receive = shmem_malloc(team->room);
  work[0] = shmem_malloc(work_size);
  work[1] = shmem_malloc(work_size);
  return team->send && team->receive && work[0] && work[1];
}

bool sct_one_sided_begin(const struct sct_team *team) { return team->size == 2; }

void sct_one_sided_end(void) { shmem_quiet(); }

SCT_PROBE(put) {
  if (team->rank != 0) return;
  shmem_putmem(team->receive, team->send, (size_t)bytes, team->partner);
  shmem_quiet();
}

SCT_PROBE(get) {
  if (team->rank == 0) shmem_getmem(team->receive, team->send, (size_t)bytes, team->partner);
}

SCT_PROBE(fetch_add) {
  if (team->rank == 0) shmem_long_atomic_fetch_add(team->receive, 1, team->partner);
}

static size_t words(int bytes) { return (size_t)bytes / 8; }

SCT_PROBE(barrier) { shmem_barrier(0, 0, team->size, syncs[turn]); }

SCT_PROBE(broadcast) {
  shmem_broadcast64(team->receive, team->send, words(bytes), turn % team->size, 0, 0, team->size,
                    syncs[turn]);
}

SCT_PROBE(sum) {
  shmem_double_sum_to_all(team->receive, team->send, (int)words(bytes), 0, 0, team->size,
                          work[turn % 2], syncs[turn]);
}

SCT_PROBE(collect) {
  shmem_fcollect64(team->receive, team->send, words(bytes), 0, 0, team->size, syncs[turn]);
}

SCT_PROBE(alltoall) {
  shmem_alltoall64(team->receive, team->send, words(bytes), 0, 0, team->size, syncs[turn]);
}

const struct sct_probe sct_probes[] = {
    {"shmem_putmem", false, SCT_ONE_BLOCK, .run = put, .one_sided = true},
    {"shmem_getmem", false, SCT_ONE_BLOCK, .run = get, .one_sided = true},
    {"shmem_long_atomic_fetch_add", false, SCT_ONE_WORD, .run = fetch_add, .one_sided = true},
    {"shmem_barrier", true, SCT_NO_PAYLOAD, .run = barrier},
    {"shmem_broadcast64", true, SCT_ONE_BLOCK, .run = broadcast},
    {"shmem_double_sum_to_all", true, SCT_ONE_BLOCK, .run = sum},
    {"shmem_fcollect64", true, SCT_BLOCK_PER_RANK, .run = collect},
    {"shmem_alltoall64", true, SCT_BLOCK_PER_RANK, .run = alltoall},
    {0},
};
