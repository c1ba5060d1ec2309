/* Usage: after_finalize [return | _exit | quick_exit]
 * One timer encloses MPI_Finalize. With an argument, others follow it. */
#include <sct.h>

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void spend(const char *timer, int milliseconds) {
  sct_start(sct_timer(timer));
  if (milliseconds) usleep(1000 * (unsigned)milliseconds);
  sct_stop(sct_timer(timer));
}

int main(int argc, char **argv) {
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_start(sct_timer("total"));
  spend("early", 100);
  spend("step", 100);
  MPI_Finalize();
  if (argc > 1) {
    spend("step", 200);
    spend("brief", 0);
    spend("post", 300 * (rank + 1));
  }
  sct_stop(sct_timer("total"));
  if (argc > 1 && strcmp(argv[1], "_exit") == 0) _exit(0);
  if (argc > 1 && strcmp(argv[1], "quick_exit") == 0) quick_exit(0);
}
