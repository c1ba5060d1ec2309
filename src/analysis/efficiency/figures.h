/* The figures that the diagnosis and the tables must agree on. */
#ifndef SCT_ANALYSIS_EFFICIENCY_FIGURES_H
#define SCT_ANALYSIS_EFFICIENCY_FIGURES_H

#include "analysis/efficiency/efficiency.h"
#include "profile/profile.h"

/* What concerns less than this share of the run is neither named nor coloured. */
#define SCT_NOTABLE 0.02

/* How evenly a timer's work is shared. */
struct sct_balance {
  /* By how much the slowest takes longer than if all shared it evenly. It is NAN if only one thread
   * ran the timer, or if that is known to hold next to no work. */
  double imbalance;
  int rank, thread; /* the slowest; negative if it is even, or not known */
  const char *host; /* of that rank, or NULL */
};
struct sct_balance sct_balance_of(const struct sct_profile *profile, const struct sct_path *path);
/* True if it is known to hold next to no work. */
bool sct_is_mostly_waiting(const struct sct_path *path);
/* Up to this imbalance, chance decides who is the slowest. */
#define SCT_EVEN 0.05

/* A share of the run is seconds summed over ranks, over the product of these two. Each takes a pass
 * over all timers. */
double sct_run_length(const struct sct_profile *profile);
int sct_measured_ranks(const struct sct_profile *profile);

/* When the run began, in seconds since 1970; 0 if that is not known. */
double sct_run_origin(const struct sct_profile *profile);
/* True if timers ran within each other but nesting was not recorded, so self times are unknown. */
bool sct_lacks_nesting(const struct sct_profile *profile);

/* The sct_sample_scale of the path's functions. */
double sct_function_scale(const struct sct_profile *profile, const struct sct_path *path);

/* Like sct_details_of_kind, with their times scaled. With SCT_BY_LINE, all code of the MPI library
 * is one function. */
sct_details sct_functions_of(const struct sct_profile *profile, const struct sct_path *path,
                             enum sct_detail_grouping grouping);
bool sct_is_sampled_mpi(const struct sct_detail *function);
bool sct_is_sampled_libsct(const struct sct_detail *function);
/* The seconds of all ranks that samples found in MPI. Calls that libsct sees are not sampled. */
double sct_sampled_mpi_time(const struct sct_profile *profile, const struct sct_path *path);

#endif
