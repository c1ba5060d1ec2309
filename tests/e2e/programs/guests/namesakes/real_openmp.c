/* A plugin with a parallel region, whose variables start afresh each time that it is loaded. */
int solve(void) {
  static int threads;
#pragma omp parallel num_threads(2) reduction(+ : threads)
  threads++;
  return threads;
}
