/* The statistics that a profile is made of, and how two of a kind add up.
 * Times are seconds. A double that was not measured is NAN. */
#ifndef SCT_PROFILE_MEASURES_H
#define SCT_PROFILE_MEASURES_H

#include "base/memory.h"
#include "profile/occupancy.h"

#include <stdint.h>

/* Counts come from files too, so they must not overflow. */
static inline int sct_add_counts(int a, int b) { return a > INT32_MAX - b ? INT32_MAX : a + b; }

/* One value per rank or thread, summed up. Of equal values the lowest rank is named. */
struct sct_spread {
  int count, min_rank, max_rank;
  double min, max, sum, squares;
};

struct sct_spread sct_spread_of(double value, int rank);
void sct_spread_add(struct sct_spread *into, const struct sct_spread *from);
/* NAN for an empty spread. */
double sct_spread_mean(const struct sct_spread *spread);

/* The inputs of the POP efficiencies, for one timer. `cpus` is 0 if there are none. */
struct sct_pop_inputs {
  int cpus;
  int busiest_rank;              /* the one with outside_max */
  double elapsed;                /* T: the longest rank's time */
  double useful_sum, useful_max; /* U, and the largest u of any thread */
  double ideal;                  /* Ti */
  double instructions, cycles;   /* during useful time */
  double outside_sum;            /* each rank's time outside MPI, times its threads */
  double outside_max;            /* the largest of any rank */
  double idle, overhead;         /* thread time lost to serial code, and to the OpenMP runtime */
  double gpu_wait; /* thread time. It is no part of U, but of useful_max: it holds up the other
                      ranks as work does */
};

void sct_pop_inputs_add(struct sct_pop_inputs *into, const struct sct_pop_inputs *from);
/* The thread time that balance is judged by: useful time, and waiting for a GPU. */
static inline double sct_work_time(const struct sct_pop_inputs *inputs) {
  return inputs->useful_sum + (inputs->gpu_wait > 0 ? inputs->gpu_wait : 0);
}

/* A GPU, with the time in which a kernel ran, and in which a kernel or a copy did. Where ranks
 * that share it used it at once, that counts once. */
struct sct_device {
  const char *id;
  int ranks;
  double kernel_time, active_time;
  struct sct_occupancy occupancy;
};
typedef SCT_ARRAY(struct sct_device) sct_devices;

/* `device` has an id from the same name table. */
void sct_devices_add(sct_devices *into, const struct sct_device *device);

/* Calls of one operation with messages and communicators of like size. Class 0 is a size of 0 or
 * none; class c holds the sizes above 2^(c-2) up to 2^(c-1). */
struct sct_bin {
  int size_class, peers_class;
  uint64_t calls;
  double bytes, time;
};

static inline int sct_size_class(uint64_t size) {
  return size <= 1 ? (int)size : 65 - __builtin_clzll(size - 1);
}
/* Adds calls of the same classes. */
void sct_bin_add(struct sct_bin *into, const struct sct_bin *from);
/* The largest size in a class. */
double sct_class_limit(int size_class);

struct sct_rank_time {
  int rank;
  double time;
};

/* How many ranks a list can name, and how many those of an operation do. */
enum { SCT_LEADING_RANKS = 8, SCT_RANKS_OF_OPERATION = 4 };

/* The ranks with the longest times, or with the shortest, the most extreme first. */
struct sct_top_ranks {
  int count;
  struct sct_rank_time at[SCT_LEADING_RANKS];
};

/* A spread that also names the ranks with the largest values. */
struct sct_ranking {
  struct sct_spread all;
  struct sct_top_ranks most;
};

struct sct_ranking sct_ranking_of(double value, int rank);
void sct_ranking_add(struct sct_ranking *into, const struct sct_ranking *from);
/* Adds another part of the time of the same ranks. The extremes are exact if both name all their
 * ranks, and else the largest may be too low. */
void sct_ranking_add_part(struct sct_ranking *into, const struct sct_ranking *from);
void sct_ranking_scale(struct sct_ranking *ranking, double factor);

/* One MPI or OpenSHMEM function, called while a timer was the innermost one open. */
struct sct_operation {
  const char *name;           /* "MPI_Allreduce" */
  const char *role, *runtime; /* see struct sct_operation_type in hooks/hooks.h */
  uint64_t calls;
  double bytes;
  struct sct_spread time; /* over the ranks that called it */
  struct sct_top_ranks most, least;
  SCT_ARRAY(struct sct_bin) bins; /* by size class, then peers class */
};

/* For files that do not say to which runtime an operation belongs. */
const char *sct_runtime_by_prefix(const char *operation);
void sct_operation_add_bin(struct sct_operation *into, const struct sct_bin *bin);
/* Adds one rank's time in it. Its calls come with its bins. */
void sct_operation_add_rank(struct sct_operation *into, int rank, double time);
/* Adds other ranks' calls of the same function. */
void sct_operation_add(struct sct_operation *into, const struct sct_operation *from);

#endif
