/* Sampled functions as parts of their timer's time. */
#include "analysis/efficiency/figures.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

static const char MPI_CODE[] = "[MPI, from samples]", OWN_CODE[] = "[libsct, measuring]";

/* The files of Open MPI, MPICH and their transports, and their functions in a static program. */
static const char *const mpi_objects[] = {"libmpi*",         "libopen-[pr]*", "*mca_*",
                                          "libuc[mpst].so*", "libuct_*",      "libfabric*",
                                          "libpsm*",         "libpmi*",       NULL};
static const char *const mpi_functions[] = {"MPI[DRC_]*", "PMPI_*",   "ompi_*", "opal_*",
                                            "mca_*",      "uc[pt]_*", NULL};

static bool matches(const char *const *patterns, const char *text) {
  for (; text && *patterns; patterns++)
    if (fnmatch(*patterns, text, 0) == 0) return true;
  return false;
}

static bool is_mpi(const struct sct_profile *profile, const struct sct_code *code) {
  if (!profile->run.mpi) return false;
  /* MPI yields the core while it waits on a crowded node, and programs hardly ever do. */
  return matches(mpi_objects, code->object ? basename(code->object) : NULL) ||
         matches(mpi_functions, code->name) ||
         (profile->run.unobserved && code->name && strstr(code->name, "sched_yield"));
}

bool sct_is_sampled_mpi(const struct sct_detail *function) {
  return function->code.name == MPI_CODE;
}

bool sct_is_sampled_libsct(const struct sct_detail *function) {
  return function->code.name == OWN_CODE;
}

double sct_function_scale(const struct sct_profile *profile, const struct sct_path *path) {
  double sampled = 0, room = path->self;
  SCT_EACH (detail, path->details)
    if (detail->kind == SCT_FUNCTION) sampled += detail->time.all.sum;
  SCT_EACH (operation, path->operations) room -= operation->time.sum;
  /* Other threads may work while one is in MPI, which leaves them more room than that. */
  if (profile->run.threads > 1) room = fmax(room, fmin(sampled / profile->run.threads, path->self));
  return sampled > room && room > 0 ? room / sampled : 1;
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
    if (grouping == SCT_BY_LINE && detail->code.object &&
        fnmatch("libsct[.-]*", basename(detail->code.object), 0) == 0)
      function->code = (struct sct_code){.name = OWN_CODE};
    struct sct_ranking *time = &function->time;
    time->all.min *= scale, time->all.max *= scale, time->all.sum *= scale;
    for (int i = 0; i < time->most.count; i++) time->most.at[i].time *= scale;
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
