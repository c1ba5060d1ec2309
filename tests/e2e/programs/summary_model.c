/* Four steps whose largest loss is the radiation of the last rank, or of its thread 1 with OpenMP.
 * With -DUSE_MPI it is an MPI program. */
#include <sct.h>
#include <unistd.h>

static int rank, ranks = 1;

static void exchange(void) {
  SCT_SCOPE("exchange");
#ifdef USE_MPI
  double field[128] = {0};
  MPI_Allreduce(MPI_IN_PLACE, field, 128, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
#endif
}

static void physics(int cells) {
  SCT_SCOPE("physics");
#pragma omp parallel
  {
    SCT_SCOPE("radiation");
    int slow = rank == ranks - 1 && omp_get_thread_num() == omp_get_max_threads() - 1;
    usleep(slow ? 200000 : 10000);
    sct_count(cells, 250);
  }
}

int main(void) {
#ifdef USE_MPI
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
#endif
  sct_init(8, "model", SCT_COMM_WORLD);
  sct_add_report_attribute("grid", "R2B4");
  int cells = sct_new_counter("cells"), empty = sct_timer("empty");
  sct_start(sct_timer("total"));
  exchange();
  for (int step = 0; step < 4; step++) {
    SCT_SCOPE("step");
    physics(cells);
    exchange();
  }
  for (int i = 0; i < 1000; i++) {
    sct_start(empty);
    sct_stop(empty);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  sct_stop_all();
#ifdef USE_MPI
  MPI_Finalize();
#endif
  return 0;
}
