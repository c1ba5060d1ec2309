/* Marks the usual way through a hot path, so that the compiler lays it out without jumps. GCC heeds
 * a mark only on a single test, and not on a chain of && or ||. */
#ifndef SCT_BASE_LIKELY_H
#define SCT_BASE_LIKELY_H

#define SCT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define SCT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a part of a hot path that the compiler would leave as a call, as it has several callers. */
#define SCT_ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
