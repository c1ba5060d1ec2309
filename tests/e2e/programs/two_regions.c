/* An even region, and one whose second thread takes four times as long. Each says in a comment how
 * often it runs. The program prints the load balance of both, as their threads saw it. */
#include <omp.h>
#include <stdio.h>
#include <unistd.h>

static void work(double *useful, unsigned milliseconds) {
  double start = omp_get_wtime();
  usleep(1000 * milliseconds);
  useful[omp_get_thread_num()] += omp_get_wtime() - start;
}

static double balance(const double *useful) {
  return (useful[0] + useful[1]) / 2 / (useful[0] > useful[1] ? useful[0] : useful[1]);
}

int main(void) {
  double even[2] = {0}, uneven[2] = {0};
  for (int i = 0; i < 5; i++) {
#pragma omp parallel num_threads(2) /* site: 5 */
    work(even, 40);
    if (i >= 3) continue;
#pragma omp parallel num_threads(2) /* site: 3 */
    work(uneven, omp_get_thread_num() ? 80 : 20);
  }
  printf("%f %f\n", balance(even), balance(uneven));
  return 0;
}
