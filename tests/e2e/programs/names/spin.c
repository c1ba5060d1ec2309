/* Spends a quarter of a second of CPU time in a function that is not exported. */
#include "../../../machine/work.h"

__attribute__((noinline)) static void spin(void) { compute(0.25); }

int main(void) { spin(); }
