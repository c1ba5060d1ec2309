/* The processor's own counter, read inline. */
#ifndef SCT_SOURCES_TICKS_H
#define SCT_SOURCES_TICKS_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__x86_64__)

#define SCT_COUNTER_CLOCKSOURCE "tsc"

#ifdef SCT_WITHOUT_X86_BUILTINS
static inline uint64_t sct_counter(void) {
  uint32_t low, high;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (uint64_t)high << 32 | low;
}
#else
static inline uint64_t sct_counter(void) { return __builtin_ia32_rdtsc(); }
#endif

static inline uint64_t sct_counter_ordered(void) {
  __asm__ volatile("lfence" ::: "memory");
  return sct_counter();
}

static inline bool sct_counter_is_invariant(void) {
  unsigned last_leaf, a, b, c, d;
  __asm__("cpuid" : "=a"(last_leaf), "=b"(b), "=c"(c), "=d"(d) : "0"(0x80000000));
  if (last_leaf < 0x80000007) return false;
  __asm__("cpuid" : "=a"(a), "=b"(b), "=c"(c), "=d"(d) : "0"(0x80000007));
  return d & 1U << 8;
}

#elif defined(__aarch64__)

/* The architecture itself promises one steady counter for all cores. */
#define SCT_COUNTER_CLOCKSOURCE ""

static inline uint64_t sct_counter(void) {
  uint64_t ticks;
  __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
}

static inline uint64_t sct_counter_ordered(void) {
  __asm__ volatile("isb" ::: "memory");
  return sct_counter();
}

static inline bool sct_counter_is_invariant(void) { return true; }

#else

#define SCT_COUNTER_CLOCKSOURCE ""

static inline uint64_t sct_counter(void) { return 0; }
static inline uint64_t sct_counter_ordered(void) { return 0; }
static inline bool sct_counter_is_invariant(void) { return false; }

#endif

#endif
