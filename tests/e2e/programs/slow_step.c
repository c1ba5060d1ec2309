/* Six steps of ten simulated minutes, of which the fourth is slow. 'total' is never stopped. */
#include <sct.h>

#include <unistd.h>

int main(void) {
#if SCT_WITH_MPI
  MPI_Init(NULL, NULL);
#endif
  sct_start(sct_timer("total"));
  for (int step = 1; step <= 6; step++) {
    SCT_SCOPE("step");
    usleep(step == 4 ? 200000 : 10000);
    sct_progress(600, "s");
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  sct_finalize();
#if SCT_WITH_MPI
  MPI_Finalize();
#endif
}
