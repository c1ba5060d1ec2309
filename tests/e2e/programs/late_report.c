/* Rank 1 comes late to the report. */
#include <sct.h>
#include <unistd.h>

int main(void) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_start(sct_timer("t"));
  if (rank == 1) usleep(61000000);
  sct_stop(sct_timer("t"));
#ifdef SCT_RUN
  if (rank == 1) fputs("rank 1 comes\n", stderr);
  if (rank == 1) usleep(200000); /* lets the launcher pass that on before the summary */
#else
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
#endif
  return MPI_Finalize();
}
