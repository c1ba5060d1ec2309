/* Uses the constructs whose arguments the wrappers of libgomp rewrite, and checks the results. */
#include <assert.h>
#include <omp.h>
#include <stdint.h>
#include <stdio.h>
#include <unistd.h>

static int fibonacci(int n) {
  if (n < 2) return n;
  int a, b;
#pragma omp task shared(a) if (n > 8)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  b = fibonacci(n - 2);
#pragma omp taskwait
  return a + b;
}

/* A private array gives a task a copy function. */
static void copied_data(int count) {
  int values[100] = {0};
  _Alignas(128) double wide = 2.5;
  _Atomic long sum = 0;
  for (int i = 0; i < count; i++) values[i] = i;
  for (int i = 0; i < count; i++) {
#pragma omp task firstprivate(values, wide) shared(sum)
    sum += values[i] + (wide == 2.5);
    values[i] = -1;
  }
#pragma omp taskwait
  assert(sum == count * (count + 1) / 2);
  sum = 0;
#pragma omp taskloop firstprivate(values) shared(sum) num_tasks(4)
  for (int i = 0; i < count; i++) sum += (long)values[i] * i;
  assert(sum == -count * (count - 1) / 2);
}

static void task_loops(unsigned long long from) {
  long sum = 0;
#pragma omp taskloop reduction(+ : sum) grainsize(7)
  for (int i = 100; i > 0; i -= 3) sum += i;
  assert(sum == 1717);
  _Atomic long count = 0;
#pragma omp taskloop shared(count) grainsize(1)
  for (unsigned long long i = from; i < from + 200000; i++) count += i >= from;
  assert(count == 200000);
}

static void dependences(void) {
  int value = 1;
#pragma omp task depend(inout : value) shared(value)
  value += 2;
#pragma omp task depend(inout : value) shared(value) if (0)
  value *= 5;
  assert(value == 15);
#if __GNUC__ >= 11
  omp_event_handle_t event;
#pragma omp task detach(event) shared(value)
  {
    value++;
    omp_fulfill_event(event);
  }
#pragma omp taskwait
  assert(value == 16);
#endif
}

static void regions(void) {
  int sum = 0, threads = 0;
#pragma omp parallel reduction(task, + : sum) num_threads(2)
  {
#pragma omp task in_reduction(+ : sum)
    sum += 21;
  }
  assert(sum == 42);
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2) reduction(+ : threads)
#pragma omp parallel num_threads(2) reduction(+ : threads)
  {
    int shared_out;
#pragma omp single copyprivate(shared_out)
    shared_out = 1 + omp_get_level();
    threads += shared_out == 3;
  }
  assert(threads == 4);
}

/* More indices than fit in registers. A wrong last one would name an iteration that has run. */
static void deep_doacross(void) {
  int written[2][3] = {{0}};
#define ONCE(index) for (int index = 0; index < 1; index++) /* NOLINT: a declarator */
#pragma omp parallel for ordered(10) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    ONCE(a) ONCE(b) ONCE(c) ONCE(d) ONCE(e) ONCE(f) ONCE(g) ONCE(h) for (int j = 0; j < 3; j++) {
#pragma omp ordered depend(sink : i - 1, a, b, c, d, e, f, g, h, j)
      if (!i) usleep(2000);
      written[i][j] = i ? written[0][j] + 1 : 1;
#pragma omp ordered depend(source)
    }
  assert(written[1][0] == 2 && written[1][1] == 2 && written[1][2] == 2);
}

int check_results(void) {
#pragma omp barrier
#pragma omp critical
  assert(fibonacci(10) == 55);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    assert(fibonacci(18) == 2584);
    copied_data(20);
    task_loops(UINT64_MAX - 300000);
    dependences();
  }
  regions();
  deep_doacross();
  return puts("right") < 0;
}

int main(void) { return check_results(); }
