/* Usage: latecomer STEPS WORK_MS DELAY_MS [REDUCTIONS]
 * Each step sleeps and then reduces; rank 2 sleeps longer by the delay. With -DSHMEM it is an
 * OpenSHMEM program. */
#include <sct.h>
#include <stdlib.h>
#include <unistd.h>

static double mine = 1, total;

#ifdef SHMEM
#include <shmem.h>

static long flags[2][SHMEM_REDUCE_SYNC_SIZE];
static double work[2][SHMEM_REDUCE_MIN_WRKDATA_SIZE];

static int begin(void) {
  for (int i = 0; i < SHMEM_REDUCE_SYNC_SIZE; i++) flags[0][i] = flags[1][i] = SHMEM_SYNC_VALUE;
  shmem_init();
  return shmem_my_pe();
}

static void reduce(void) {
  static int turn;
  turn = !turn;
  shmem_double_sum_to_all(&total, &mine, 1, 0, 0, shmem_n_pes(), work[turn], flags[turn]);
}

static void end(void) { shmem_finalize(); }
#else
static int begin(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

static void reduce(void) { MPI_Allreduce(&mine, &total, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD); }

static void end(void) { MPI_Finalize(); }
#endif

int main(int argc, char **argv) {
  int rank = begin(), reductions = argc > 4 ? atoi(argv[4]) : 1;
  for (int step = atoi(argv[1]); step > 0; step--) {
    usleep(1000 * (atoi(argv[2]) + (rank == 2 ? atoi(argv[3]) : 0)));
    SCT_SCOPE("solve");
    for (int i = 0; i < reductions; i++) reduce();
  }
  end();
  return 0;
}
