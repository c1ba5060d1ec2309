/* Sampled functions as parts of their timer's time. */
#include "analysis/efficiency/figures.h"

#include "profile/owners.h"

#include <string.h>

static const char MPI_CODE[] = "[MPI, from samples]";

static bool is_mpi(const struct sct_profile *profile, const struct sct_code *code) {
  if (!profile->run.mpi) return false;
  /* MPI yields the core while it waits on a crowded node, and programs hardly ever do. */
  return sct_owner_of(code) == SCT_MPI_CODE ||
         (profile->run.unobserved && code->name && strstr(code->name, "sched_yield"));
}

bool sct_is_sampled_mpi(const struct sct_detail *function) {
  return function->code.name == MPI_CODE;
}

bool sct_is_sampled_libsct(const struct sct_detail *function) {
  return function->code.name == sct_measuring;
}

double sct_function_scale(const struct sct_profile *profile, const struct sct_path *path) {
  double sampled = 0, in_calls = 0;
  SCT_EACH (detail, path->details)
    if (detail->kind == SCT_FUNCTION) sampled += detail->time.all.sum;
  SCT_EACH (operation, path->operations) in_calls += operation->time.sum;
  return sct_sample_scale(sampled, in_calls, path->self, profile->run.threads);
}

sct_details sct_functions_of(const struct sct_profile *profile, const struct sct_path *path,
                             enum sct_detail_grouping grouping) {
  double scale = sct_function_scale(profile, path);
  sct_details scaled = {0};
  SCT_EACH (detail, path->details) {
    if (detail->kind != SCT_FUNCTION) continue;
    struct sct_detail *function = SCT_PUSH(scaled);
    *function = *detail;
    if (grouping == SCT_BY_LINE && is_mpi(profile, &detail->code))
      function->code = (struct sct_code){.name = MPI_CODE};
    if (grouping == SCT_BY_LINE && sct_owner_of(&detail->code) == SCT_LIBSCT_CODE)
      function->code = (struct sct_code){.name = sct_measuring};
    sct_ranking_scale(&function->time, scale);
  }
  sct_details functions = sct_details_of_kind(&scaled, SCT_FUNCTION, grouping);
  free(scaled.at);
  return functions;
}

double sct_sampled_mpi_time(const struct sct_profile *profile, const struct sct_path *path) {
  double seconds = 0;
  SCT_EACH (detail, path->details)
    if (detail->kind == SCT_FUNCTION && is_mpi(profile, &detail->code))
      seconds += detail->time.all.sum;
  return seconds > 0 ? seconds * sct_function_scale(profile, path) : 0;
}
