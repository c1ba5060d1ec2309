/* A set of ranks or CPUs, as ranges. Its size is bounded, so it may lack its highest numbers. */
#ifndef SCT_PROFILE_NUMBER_SET_H
#define SCT_PROFILE_NUMBER_SET_H

#include "base/memory.h"

enum { SCT_MOST_RUNS = 256 };

struct sct_number_run {
  int first, last;
};
/* Ascending. Free `at`. */
typedef SCT_ARRAY(struct sct_number_run) sct_number_set;

void sct_set_add(sct_number_set *set, int first, int last);
void sct_set_join(sct_number_set *into, const sct_number_set *from);
bool sct_set_has(const sct_number_set *set, int number);
int sct_set_size(const sct_number_set *set);
/* "0-3, 7", and "..." after a few ranges. Free it. */
char *sct_set_text(const sct_number_set *set);

#endif
