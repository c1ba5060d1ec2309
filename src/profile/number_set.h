/* A set of ranks, threads or CPUs, as ranges. It grows as needed. */
#ifndef SCT_PROFILE_NUMBER_SET_H
#define SCT_PROFILE_NUMBER_SET_H

#include "base/memory.h"

struct sct_number_run {
  int first, last;
};
/* Ascending, with a gap after each range. All zeros is an empty one. Free `at`. */
typedef SCT_ARRAY(struct sct_number_run) sct_number_set;

void sct_set_add(sct_number_set *set, int first, int last);
void sct_set_join(sct_number_set *into, const sct_number_set *from);
/* Takes out of `set` what `other` lacks. */
void sct_set_intersect(sct_number_set *set, const sct_number_set *other);

bool sct_set_has(const sct_number_set *set, int number);
bool sct_set_includes(const sct_number_set *set, const sct_number_set *part);
int sct_set_size(const sct_number_set *set);

/* As many ranges as a sentence can hold. */
enum { SCT_FEW_RANGES = 6 };
/* "0-3, 7", and "..." after `most` ranges. Free it. */
char *sct_set_text(const sct_number_set *set, size_t most);
/* The same after "rank" or "ranks". */
char *sct_ranks_text(const sct_number_set *ranks, size_t most);

#endif
