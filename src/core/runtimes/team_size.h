/* How many threads a rank's OpenMP teams have. */
#ifndef SCT_CORE_RUNTIMES_TEAM_SIZE_H
#define SCT_CORE_RUNTIMES_TEAM_SIZE_H

#include <stdint.h>

/* For the main thread, at the end of a parallel region. */
void sct_team_size_note(int threads, uint64_t ticks);

/* At least 1. */
int sct_largest_team(void);
/* The largest size that the teams reach in half of the time in regions, or 1 if there were none.
 * Teams of one thread are serial code, and do not count. */
int sct_usual_team(void);

void sct_team_size_clear(void);

#endif
