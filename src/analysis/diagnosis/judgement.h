/* What the files behind sct_diagnose_operations share. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_JUDGEMENT_H
#define SCT_ANALYSIS_DIAGNOSIS_JUDGEMENT_H

#include "analysis/diagnosis/baseline.h"
#include "analysis/diagnosis/findings.h"

/* What some calls ask of the network, summed over ranks. */
struct sct_demand {
  double time;   /* by the baseline */
  double joined; /* the same, if the small messages went as large ones */
  double messages, small, small_bytes;
  double in_large; /* the seconds that the other messages took */
};

/* One operation of one timer, with all that is known about it. */
struct sct_candidate {
  int path;
  const struct sct_operation *operation;
  const struct sct_family *family; /* or NULL */
  bool covered;                    /* by the baseline */
  struct sct_demand demand;        /* with that of the calls that it completes */
  bool synchronises;
  double reference; /* the time of a rank that loses none, going by the ranks alone */
  double imbalance; /* the time that the ranks spent above it */
  enum sct_cause cause;
  double excess;
};
typedef SCT_ARRAY(struct sct_candidate) sct_candidates;

/* Every operation of the profile, with its demand. Warns of sizes that the baseline lacks. */
sct_candidates sct_gather_candidates(const struct sct_profile *profile,
                                     const struct sct_baseline *baseline,
                                     struct sct_findings *findings);

/* Warns of each way in which the run's machine is not the baseline's. */
void sct_compare_machines(const struct sct_profile *profile, const struct sct_baseline *baseline,
                          struct sct_findings *findings);
/* Whether a node had more ranks than processors. */
bool sct_is_crowded(const struct sct_profile *profile, const struct sct_baseline *baseline);

/* Of the awaited ranks, which so far are those that hardly waited, keeps those that were late. */
void sct_keep_late_ranks(const struct sct_profile *profile, const struct sct_candidate *candidate,
                         struct sct_finding *finding);

/* Names the ranks, and puts it into words. */
struct sct_finding sct_explain(const struct sct_profile *profile,
                               const struct sct_candidate *candidate, double share);

#endif
