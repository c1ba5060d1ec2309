/* Sleeps in a timer, and prints getrusage's context switches inside it, libsct's, and getrusage's
 * around it. */
#include <sct.h>

#include <sys/resource.h>
#include <unistd.h>

static long switches(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nvcsw + usage.ru_nivcsw;
}

int main(void) {
  int timer = sct_new_timer("t");
  long around = -switches();
  sct_start(timer);
  long inside = -switches();
  for (int i = 0; i < 20; i++) usleep(1000);
  inside += switches();
  sct_stop(timer);
  around += switches();
  printf("%ld %.0f %ld\n", inside, sct_event(timer, "perf::CONTEXT-SWITCHES"), around);
  return 0;
}
