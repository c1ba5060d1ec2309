/* Thread t touches 1000 * (t + 1) fresh pages in "touch", in teams whose threads get replaced.
 * The argument names the event. */
#include <sct.h>

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void touch(int timer, int pages) {
  size_t page = (size_t)sysconf(_SC_PAGESIZE), size = ((size_t)pages + 1) * page;
  volatile char *memory =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) exit(3);
  madvise((void *)memory, size, MADV_NOHUGEPAGE);
  sct_start(timer);
  for (int i = 0; i < pages; i++) memory[(size_t)i * page] = 1;
  sct_stop(timer);
  munmap((void *)memory, size);
}

int main(int argc, char **argv) {
  int timer = sct_new_timer("touch"), after = sct_new_timer("after fork");
  const int teams[] = {3, 2, 3};
  for (int i = 0; i < 3; i++) {
#pragma omp parallel num_threads(teams[i])
    touch(timer, 1000 * (omp_get_thread_num() + 1));
  }
  if (fork() == 0) {
    touch(after, 50);
    sct_finalize();
    exit(0);
  }
  wait(NULL);
  /* The fork has write-protected every page, libsct's too. */
  touch(after, 1);
  sct_reset_timer(after);
  touch(after, 700);
  printf("%.0f\n", sct_event(after, argv[argc - 1]));
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
