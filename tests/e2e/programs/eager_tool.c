/* A preloaded profiler. Like gperftools, it starts in its constructor and tells later processes
 * that they are not the first. What it starts would outlive an exec. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>

static void sample(int signal) { (void)signal; }

__attribute__((constructor)) static void start(void) {
  struct itimerval before;
  signal(SIGPROF, sample);
  setitimer(ITIMER_PROF, &(struct itimerval){{3600, 0}, {3600, 0}}, &before);
  printf("timer %d, first %d, descriptor %d\n", before.it_value.tv_sec != 0, !getenv("TOOL_BEGAN"),
         open("/dev/null", O_RDONLY));
  fflush(stdout);
  setenv("TOOL_BEGAN", "1", 1);
}
