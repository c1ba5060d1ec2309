/* Sampled functions as parts of their timer's time. */
#ifndef SCT_ANALYSIS_EFFICIENCY_FUNCTIONS_H
#define SCT_ANALYSIS_EFFICIENCY_FUNCTIONS_H

#include "profile/profile.h"

/* Samples count the CPU time of all threads, which together can be longer than the timer. This is
 * the factor, at most 1, that makes the functions fit into its self time. */
double sct_function_scale(const struct sct_profile *profile, const struct sct_path *path);

/* Like sct_details_of_kind, with their times scaled. With SCT_BY_LINE, all code of the MPI library
 * is one function. */
sct_details sct_functions_of(const struct sct_profile *profile, const struct sct_path *path,
                             enum sct_detail_grouping grouping);
bool sct_is_sampled_mpi(const struct sct_detail *function);
bool sct_is_sampled_libsct(const struct sct_detail *function);
/* The seconds of all ranks in that one. Calls that libsct sees are not sampled. */
double sct_sampled_mpi_time(const struct sct_profile *profile, const struct sct_path *path);

#endif
