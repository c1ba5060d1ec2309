/* Usage: shmem_tour [finalize | return | fail | global_exit]
 * Calls each shape of OpenSHMEM function on 2 PEs, checks its effect, and ends as told. */
#include <shmem.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(truth)                                                                               \
  if (!(truth)) {                                                                                  \
    fprintf(stderr, "failed: %s\n", #truth);                                                       \
    abort();                                                                                       \
  }

static long lock, flags[4][SHMEM_SYNC_SIZE];
static long counter, ready;
static long double single;

static void transfers(int me, int other) {
  long *cells = shmem_malloc(8 * sizeof(long)), given[4] = {1 + me, 20, 30, 40}, got[2];
  shmem_long_put(cells, given, 2, other);
  shmem_iput64(cells + 4, given, 2, 3, 2, other);
  shmem_longdouble_p(&single, 0.5L + me, other);
  shmem_barrier_all();
  CHECK(cells[0] == 1 + other && cells[1] == 20 && cells[6] == 40);
  CHECK(shmem_longdouble_g(&single, other) == 0.5L + me);
  shmem_getmem_nbi(got, cells, sizeof got, other);
  shmem_quiet();
  CHECK(got[0] == 1 + me);
  shmem_free(cells);
}

static void atomics(int other) {
  shmem_long_atomic_set(&counter, 5, other);
  shmem_quiet();
  CHECK(shmem_long_atomic_fetch_add(&counter, 2, other) == 5);
  CHECK(shmem_long_atomic_compare_swap(&counter, 7, 9, other) == 7);
  CHECK(shmem_long_finc(&counter, other) == 9);
  shmem_long_atomic_inc(&ready, other);
  shmem_long_wait_until(&ready, SHMEM_CMP_EQ, 1);
  CHECK(shmem_long_test(&counter, SHMEM_CMP_EQ, 10));
  shmem_set_lock(&lock);
  shmem_clear_lock(&lock);
  CHECK(shmem_ctx_long_atomic_fetch(SHMEM_CTX_DEFAULT, &counter, other) == 10);
}

static void collectives(int me) {
  static int from[2], to[2], work[SHMEM_REDUCE_MIN_WRKDATA_SIZE + 2];
  from[0] = 10 + me;
  shmem_sync_all();
  shmem_broadcast32(to, from, 1, 1, 0, 0, 2, flags[0]);
  CHECK(me == 1 || to[0] == 11);
  shmem_barrier(0, 0, 2, flags[1]);
  shmem_fcollect32(to, from, 1, 0, 0, 2, flags[2]);
  CHECK(to[0] == 10 && to[1] == 11);
  shmem_sync_all();
  shmem_int_sum_to_all(to, from, 2, 0, 0, 2, work, flags[3]);
  CHECK(to[0] == 21);
}

int main(int argc, char **argv) {
  const char *ending = argc > 1 ? argv[1] : "finalize";
  for (int i = 0; i < 4 * SHMEM_SYNC_SIZE; i++) flags[i % 4][i / 4] = SHMEM_SYNC_VALUE;
  shmem_init();
  int me = shmem_my_pe();
  transfers(me, 1 - me);
  atomics(1 - me);
  collectives(me);
  if (strcmp(ending, "finalize") == 0) shmem_finalize();
  if (me == 1 && strcmp(ending, "global_exit") == 0) shmem_global_exit(3);
  return me == 1 && strcmp(ending, "fail") == 0 ? 3 : 0;
}
