/* Uses the stand-in's GPU, resets it, forks, and ends while a kernel still runs. */
#include "../gpu/stand_in.h"
#include "guest.h"

#include <errno.h>
#include <fenv.h>
#include <sys/wait.h>
#include <unistd.h>

int main(void) {
  begin();
  gpu_init();
  for (int i = 0; i < 3; i++) {
    SCT_SCOPE("offload");
    feclearexcept(FE_ALL_EXCEPT);
    errno = EDOM;
    gpu_launch(0, "kernel", 7 * MS);
    gpu_copy_async(1, 1 << 20);
    int error = errno;
    gpu_copy(0, 1 << 20);
    gpu_wait_for_device(0);
    int raised = fetestexcept(FE_ALL_EXCEPT);
    SAY("errno %d, exceptions %d, sum %ld\n", error, raised, step());
  }
  feclearexcept(FE_ALL_EXCEPT);
  errno = EDOM;
  gpu_launch(0, "kernel", MS);
  gpu_query_stream(0);
  gpu_query_event(0);
  gpu_reset();
  int error = errno, raised = fetestexcept(FE_ALL_EXCEPT);
  SAY("errno %d, exceptions %d after a reset\n", error, raised);
  int status;
  if (fork() == 0) exit(5);
  wait(&status);
  SAY("child %d\n", status);
  gpu_launch(0, "endless", 1000000 * MS);
  end();
}
