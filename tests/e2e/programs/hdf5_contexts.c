/* Nested timers, a counter, and a context of one name on each of two communicators. */
#include <sct.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank;
  MPI_Comm half;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_split(MPI_COMM_WORLD, rank % 2, -rank, &half);
  sct_init(0, "model", SCT_COMM_WORLD);
  sct_add_report_attribute_string("grid", "R2B4");
  int ice = sct_new_context("sea/ice", half), cells = sct_new_counter("cells");
  sct_start(sct_timer("step"));
  for (int call = 0; call <= rank; call++) {
    SCT_SCOPE("work");
    sct_count(cells, 100);
    usleep(1000);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  sct_stop(sct_timer("step"));
  sct_context_start(ice);
  sct_start(sct_timer(rank ? "melt" : "freeze"));
  sct_stop_all();
  sct_context_stop(ice);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  MPI_Finalize();
}
