/* Relates the times in a device's records to the timers' clock, and to the pauses. Records come
 * late, so the pauses are remembered while GPU time is measured. */
#ifndef SCT_CORE_GPU_CLOCK_H
#define SCT_CORE_GPU_CLOCK_H

#include "base/spans.h"

#include <stdbool.h>

/* One instant, on the timers' clock and on the backend's. */
struct sct_clock_pair {
  uint64_t ticks;
  int64_t nanoseconds;
  double per_tick;
};
struct sct_clock_pair sct_pair_clocks(void);
uint64_t sct_ticks_at(const struct sct_clock_pair *clocks, int64_t nanoseconds);
int64_t sct_nanoseconds_at(const struct sct_clock_pair *clocks, uint64_t ticks);

/* The first begins to remember, and is false if memory ran out. The second follows each change of
 * sct_registry.pause, under sct_registry_lock. */
bool sct_gpu_clock_start(void);
void sct_gpu_clock_note_pause(uint64_t now);
/* With the registry, which forgets its pauses too. */
void sct_gpu_clock_clear(void);

/* False for an instant that lies behind more pauses than are remembered. */
bool sct_knows_pauses_since(const struct sct_clock_pair *clocks, int64_t nanoseconds);
/* The same instant or span on a clock that stands still during pauses. */
int64_t sct_without_pauses(const struct sct_clock_pair *clocks, int64_t nanoseconds);
struct sct_span sct_span_without_pauses(const struct sct_clock_pair *clocks, struct sct_span span);

#endif
