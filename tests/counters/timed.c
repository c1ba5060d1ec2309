/* Timers around known numbers of instructions. */
#include <omp.h>
#include <sct.h>
#include <stdlib.h>

void spin(long instructions);

static void repeat(const char *outer_name, const char *inner_name, long instructions) {
  int outer = sct_new_timer(outer_name), inner = sct_new_timer(inner_name);
  sct_start(outer);
  for (int i = 0; i < 1000; i++) {
    sct_start(inner);
    if (instructions) spin(instructions);
    sct_stop(inner);
  }
  sct_stop(outer);
}

int main(int argc, char **argv) {
  int loop = sct_new_timer("loop"), team = sct_new_timer("team");
  sct_start(loop);
  spin(argc > 1 ? strtol(argv[1], NULL, 10) : 10000000);
  sct_stop(loop);
  repeat("around empty", "empty", 0);
  repeat("around short", "short", 2000);
#pragma omp parallel num_threads(2)
  {
    long instructions = 10000000L * (omp_get_thread_num() + 1);
    sct_start(team);
    spin(instructions);
    sct_stop(team);
  }
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return 0;
}
