/* Two threads from thrd_create use 0.1 s of CPU time each, and return numbers. */
#include "../../machine/work.h"

#include <stdio.h>
#include <threads.h>

static int burn(void *number) {
  compute(0.1);
  return *(int *)number;
}

int main(void) {
  thrd_t threads[2];
  int numbers[2] = {-7, 8}, results[2];
  for (int i = 0; i < 2; i++) thrd_create(&threads[i], burn, &numbers[i]);
  for (int i = 0; i < 2; i++) thrd_join(threads[i], &results[i]);
  printf("%d %d\n", results[0], results[1]);
}
