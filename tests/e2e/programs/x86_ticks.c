/* Compares what ticks.h reads without the compiler's builtins with what it reads through them. */
#include <assert.h>
#include <cpuid.h>

#include "sources/ticks.h"

int main(void) {
  uint64_t before = __builtin_ia32_rdtsc(), ticks = sct_counter_ordered();
  __builtin_ia32_lfence();
  assert(before <= ticks && ticks <= __builtin_ia32_rdtsc());
  unsigned a, b, c, d;
  assert(sct_counter_is_invariant() == (__get_cpuid(0x80000007, &a, &b, &c, &d) && (d & 1U << 8)));
  return 0;
}
