/* Whether a baseline was measured on a machine like the run's. */
#include "analysis/diagnosis/judgement.h"

#include <ctype.h>
#include <string.h>

/* The nodes of a cluster differ in their numbers alone, so "l40012.site" is kept as "l". */
static char *stem_of(const char *host) {
  char *stem = sct_copy(host), *end = stem;
  for (; *host && *host != '.'; host++)
    if (!isdigit((unsigned char)*host)) *end++ = (char)tolower((unsigned char)*host);
  *end = '\0';
  return stem;
}

static bool shares_cluster(const struct sct_profile *profile, const struct sct_baseline *baseline) {
  struct sct_names stems = {0};
  bool shared = !profile->hosts.count || !baseline->hosts.count;
  SCT_EACH (host, baseline->hosts) {
    char *stem = stem_of(*host);
    sct_names_add(&stems, stem);
    free(stem);
  }
  SCT_EACH (host, profile->hosts) {
    char *stem = host->name ? stem_of(host->name) : NULL;
    shared |= !stem || sct_names_find(&stems, stem) >= 0;
    free(stem);
  }
  sct_names_free(&stems);
  return shared;
}

/* Unknown names do not differ, and nor do those that differ in blanks only. */
static bool differ(const char *a, const char *b) {
  if (!a || !b) return false;
  for (;; a++, b++) {
    a += strspn(a, " \t");
    b += strspn(b, " \t");
    if (*a != *b || !*a) return *a != *b;
  }
}

bool sct_is_crowded(const struct sct_profile *profile, const struct sct_baseline *baseline) {
  SCT_EACH (host, profile->hosts)
    if (baseline->cpus && host->ranks > baseline->cpus) return true;
  return false;
}

void sct_compare_machines(const struct sct_profile *profile, const struct sct_baseline *baseline,
                          struct sct_findings *findings) {
  const struct sct_run *run = &profile->run;
  if (differ(baseline->processor, run->processor))
    *SCT_PUSH(findings->warnings) = sct_format(
        "The baseline is from another machine: its processor is %s, and the run's is %s.",
        baseline->processor, run->processor);
  else if (!shares_cluster(profile, baseline))
    *SCT_PUSH(findings->warnings) =
        sct_format("The baseline is from another machine: it was made on %s, and the run on %s.",
                   baseline->hosts.at[0], profile->hosts.at[0].name);
  if (differ(baseline->mpi_library, run->mpi_library))
    *SCT_PUSH(findings->warnings) =
        sct_format("The baseline is from another MPI library: \"%s\", while the run used \"%s\".",
                   baseline->mpi_library, run->mpi_library);
  if (baseline->noisy)
    *SCT_PUSH(findings->warnings) =
        sct_copy("The baseline was measured on a noisy machine, so its costs may be too high.");
  if (sct_is_crowded(profile, baseline))
    *SCT_PUSH(findings->warnings) =
        sct_format("A node had more ranks than the baseline's %d processors, so ranks also wait "
                   "for their turn on one.",
                   baseline->cpus);
}
