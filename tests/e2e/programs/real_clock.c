/* Prints the monotonic time inside a timer, its own, the time around it, and the resolution. */
#include <sct.h>

#include <time.h>

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(void) {
  int timer = sct_new_timer("nap");
  double inside = 0, before = seconds();
  for (int i = 0; i < 5; i++) {
    sct_start(timer);
    inside -= seconds();
    nanosleep(&(struct timespec){.tv_nsec = 10000000}, NULL);
    inside += seconds();
    sct_stop(timer);
  }
  double outside = seconds() - before;
  printf("%g %g %g %g\n", inside, sct_val(timer), outside, sct_resolution());
  return 0;
}
