/* Spends at least a quarter of a second of CPU time in a function that is not exported. It reads
 * the clock seldom, or on a shared core it would run between the kernel's ticks, unsampled. */
#include <time.h>

__attribute__((noinline)) static void spin(void) {
  while (clock() < CLOCKS_PER_SEC / 4)
    for (volatile int i = 0; i < 100000000; i++) continue;
}

int main(void) { spin(); }
