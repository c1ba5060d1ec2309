/* Times 40 threads at once, and then says how many more files it can open. */
#include <sct.h>

#include <fcntl.h>

int main(void) {
  int timer = sct_new_timer("t"), files = 0;
#pragma omp parallel num_threads(40)
  {
    sct_start(timer);
    sct_stop(timer);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  while (open("/dev/null", O_RDONLY) >= 0) files++;
  printf("%d\n", files);
  return 0;
}
