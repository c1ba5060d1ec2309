/* What a device did for one or more ranks at a few thousand evenly spaced instants. The ranks of a
 * node have one clock, so this tells how far their uses of a shared device overlap. */
#ifndef SCT_PROFILE_OCCUPANCY_H
#define SCT_PROFILE_OCCUPANCY_H

#include <stdbool.h>
#include <stdint.h>

enum { SCT_OCCUPANCY_WORDS = 64 };

/* All zeros is empty. Times are nanoseconds of CLOCK_MONOTONIC. The spacing is a power of two, and
 * the instants are its multiples, so those of a coarser one are among those of a finer. */
struct sct_occupancy {
  uint64_t first, spacing; /* bit i stands for the instant first + i * spacing */
  uint64_t end;            /* of the last that was marked */
  struct sct_occupancy_word {
    uint64_t kernels, active; /* a kernel ran; a kernel or a copy did */
  } words[SCT_OCCUPANCY_WORDS];
};

void sct_occupancy_mark(struct sct_occupancy *occupancy, uint64_t start, uint64_t end, bool kernel);

/* The time in which either of two used the device, over the sum of their times. */
struct sct_union_share {
  double kernels, active;
};
/* Makes `into` the union. Either may have come from a damaged file. */
struct sct_union_share sct_occupancy_join(struct sct_occupancy *into,
                                          const struct sct_occupancy *other);

#endif
