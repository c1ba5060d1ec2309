/* Finalizes libsct and starts it again, with an MPI call in each life. */
#include <sct.h>

int main(void) {
  MPI_Init(NULL, NULL);
  for (int life = 0; life < 2; life++) {
    sct_init(1, "model", MPI_COMM_WORLD);
    int timer = sct_new_timer(life ? "second" : "first");
    sct_start(timer);
    MPI_Barrier(MPI_COMM_WORLD);
    sct_stop(timer);
    if (life) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
    sct_finalize();
  }
  MPI_Finalize();
}
