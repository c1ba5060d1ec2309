#include "core/runtimes/team_size.h"

#include "core/timers/slot.h"

/* Teams of this size and larger ones count as the largest that there was. */
enum { HUGE_TEAM = 1024 };

static atomic_int largest = 1;
static _Atomic uint64_t ticks_by_size[HUGE_TEAM + 1];

static int index_of(int threads) { return threads < HUGE_TEAM ? threads : HUGE_TEAM; }

void sct_team_size_note(int threads, uint64_t ticks) {
  if (threads > SCT_LOAD(largest)) SCT_STORE(largest, threads);
  if (threads > 1) SCT_ADD(ticks_by_size[index_of(threads)], ticks);
}

int sct_largest_team(void) { return largest; }

int sct_usual_team(void) {
  int most = largest, size = index_of(most);
  uint64_t all = 0;
  for (int i = 2; i <= size; i++) all += SCT_LOAD(ticks_by_size[i]);
  for (uint64_t sum = 0; size > 2; size--)
    if ((sum += SCT_LOAD(ticks_by_size[size])) >= all - all / 2) break;
  return size == HUGE_TEAM ? most : size;
}

void sct_team_size_clear(void) {
  for (int size = index_of(largest); size > 1; size--) SCT_STORE(ticks_by_size[size], 0);
  largest = 1;
}
