/* Rank 1 comes late to the report. Linked statically, it can shorten the root's patience. */
#include <sct.h>
#include <unistd.h>

extern int sct_watchdog_patience;

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_watchdog_patience = 1;
  sct_start(sct_timer("t"));
  if (rank == 1) sleep(3);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return MPI_Finalize();
}
