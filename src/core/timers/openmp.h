/* The program's own OpenMP runtime, if it has one. libsct links none. */
#ifndef SCT_CORE_TIMERS_OPENMP_H
#define SCT_CORE_TIMERS_OPENMP_H

#include "hooks/hooks.h"

/* Without a runtime these answer as in a serial program. */
extern struct sct_openmp_queries sct_openmp;

void sct_openmp_find(void);
void sct_openmp_use(const struct sct_openmp_queries *queries);
bool sct_openmp_loaded(void);

/* A phase query for threads whose number never changes. */
int sct_openmp_nowhere(void);

enum { SCT_IN_INNER_TEAM = -1 };
/* The caller's number in the outermost team, which is 0 outside any region, or SCT_IN_INNER_TEAM
 * for a thread that a nested region added. */
int sct_openmp_number(void);

#endif
