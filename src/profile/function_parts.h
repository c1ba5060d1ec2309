/* A compiler splits a function, as at each of its OpenMP regions, and only the names tell which
 * parts belong together. These come after the ranks have been merged. The extremes of a few ranks
 * then still follow from the parts' rankings, but many ranks must each add their parts up again. */
#ifndef SCT_PROFILE_FUNCTION_PARTS_H
#define SCT_PROFILE_FUNCTION_PARTS_H

#include "profile/process.h"

enum { SCT_MOST_SPLIT_FUNCTIONS = 64, SCT_MOST_FUNCTION_PARTS = 1024 };

/* It holds no pointer and needs no allocation, so it can go to the other ranks as it is. */
struct sct_function_parts {
  int functions, count;
  struct sct_function_part {
    uint64_t hash; /* of its path and place */
    int function;
  } at[SCT_MOST_FUNCTION_PARTS];
};

/* Of the longest functions that need it. Inside sct_try(). */
void sct_find_function_parts(const struct sct_profile *profile, struct sct_function_parts *parts);
/* Adds one rank to `times`, which has a ranking for each function. */
void sct_add_function_parts(const struct sct_function_parts *parts,
                            const struct sct_profile *profile, const struct sct_process *process,
                            struct sct_ranking *times);
/* Replaces each function's parts by one detail with that ranking. */
void sct_join_function_parts(struct sct_profile *profile, const struct sct_function_parts *parts,
                             const struct sct_ranking *times);

#endif
