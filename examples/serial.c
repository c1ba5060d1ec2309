#include <sct.h>

int main(void) {
  int timer = sct_new_timer("harmonic series");
  double sum = 0;
  sct_start(timer);
  for (int i = 1; i <= 100000000; i++) sum += 1.0 / i;
  sct_stop(timer);
  printf("sum = %.6f\n", sum);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
}
