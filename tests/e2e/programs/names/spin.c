/* Spends a quarter of a second of CPU time in a function that is not exported. */
#include <time.h>

__attribute__((noinline)) static void spin(void) {
  while (clock() < CLOCKS_PER_SEC / 4)
    for (volatile int i = 0; i < 1000000; i++) continue;
}

int main(void) { spin(); }
