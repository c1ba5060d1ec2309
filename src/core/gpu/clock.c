#include "core/gpu/clock.h"

#include "core/timers/registry.h"
#include "sources/clock.h"

#include <math.h>

struct sct_clock_pair sct_pair_clocks(void) {
  double per_tick = 1e9 * sct_tick_length();
  uint64_t nanoseconds = sct_monotonic_ns();
  return (struct sct_clock_pair){sct_clock == SCT_CLOCK_MONOTONIC ? nanoseconds : sct_now(),
                                 (int64_t)nanoseconds, per_tick};
}

uint64_t sct_ticks_at(const struct sct_clock_pair *clocks, int64_t nanoseconds) {
  return clocks->ticks +
         (uint64_t)llround((double)(nanoseconds - clocks->nanoseconds) / clocks->per_tick);
}

int64_t sct_nanoseconds_at(const struct sct_clock_pair *clocks, uint64_t ticks) {
  return clocks->nanoseconds + llround((double)(int64_t)(ticks - clocks->ticks) * clocks->per_tick);
}

/* Readers keep to the newer half of the ring, which no writer is about to overwrite. */
enum { RING = 1 << 17, REMEMBERED = RING / 2 };

/* The beginnings and ends of pauses, after one that stands for all the time before them. */
static struct change {
  _Atomic uint64_t at;
  _Atomic int64_t paused_before;
  atomic_bool begins_pause;
} * _Atomic changes;
static _Atomic uint64_t change_count;

static void note(struct change *ring, uint64_t now) {
  struct change *change = &ring[change_count % RING];
  SCT_STORE(change->at, now);
  SCT_STORE(change->paused_before, sct_paused_ticks(now));
  SCT_STORE(change->begins_pause, sct_is_paused());
  change_count++;
}

bool sct_gpu_clock_start(void) {
  struct change *ring = changes ? changes : calloc(RING, sizeof *ring);
  if (!ring) return false;
  sct_lock(&sct_registry_lock);
  change_count = 0;
  note(ring, sct_now());
  changes = ring;
  sct_unlock(&sct_registry_lock);
  return true;
}

void sct_gpu_clock_note_pause(uint64_t now) {
  if (changes) note(changes, now);
}

void sct_gpu_clock_clear(void) {
  if (!changes) return;
  changes->paused_before = 0;
  changes->begins_pause = false;
  change_count = 1;
}

bool sct_knows_pauses_since(const struct sct_clock_pair *clocks, int64_t nanoseconds) {
  uint64_t count = change_count;
  return count <= REMEMBERED ||
         sct_nanoseconds_at(clocks, changes[(count - REMEMBERED) % RING].at) <= nanoseconds;
}

int64_t sct_without_pauses(const struct sct_clock_pair *clocks, int64_t nanoseconds) {
  /* Finds the last change up to then, or else the first. */
  uint64_t end = change_count, last = end > REMEMBERED ? end - REMEMBERED : 0;
  while (last + 1 < end) {
    uint64_t middle = (last + end) / 2;
    if (sct_nanoseconds_at(clocks, changes[middle % RING].at) <= nanoseconds)
      last = middle;
    else
      end = middle;
  }
  const struct change *change = &changes[last % RING];
  int64_t running_until =
      change->begins_pause ? sct_nanoseconds_at(clocks, change->at) : nanoseconds;
  return running_until - llround((double)change->paused_before * clocks->per_tick);
}

struct sct_span sct_span_without_pauses(const struct sct_clock_pair *clocks, struct sct_span span) {
  return (struct sct_span){sct_without_pauses(clocks, span.start),
                           sct_without_pauses(clocks, span.end)};
}
