/* An even region, and one whose second thread takes four times as long. Each says in a comment how
 * often it runs. */
#include <omp.h>
#include <unistd.h>

static void work(unsigned milliseconds) { usleep(1000 * milliseconds); }

int main(void) {
  for (int i = 0; i < 5; i++) {
#pragma omp parallel num_threads(2) /* site: 5 */
    work(40);
    if (i >= 3) continue;
#pragma omp parallel num_threads(2) /* site: 3 */
    work(omp_get_thread_num() ? 80 : 20);
  }
  return 0;
}
