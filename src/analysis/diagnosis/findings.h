/* Which operations lost time, in which timers, and why: what the diagnosis's first pass finds.
 * doc/diagnosis.md states the method and its thresholds. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_FINDINGS_H
#define SCT_ANALYSIS_DIAGNOSIS_FINDINGS_H

#include "analysis/diagnosis/baseline.h"
#include "profile/profile.h"

enum { SCT_SMALL_MESSAGE = 1024 }; /* bytes */

enum { SCT_MOST_FINDINGS = 100 };

enum sct_method { SCT_BY_RANKS, SCT_BY_BASELINE };
enum sct_cause { SCT_CAUSE_WAITING, SCT_CAUSE_SMALL_MESSAGES };

/* A profile names few ranks, so there may be `more` of the kind. */
struct sct_named_ranks {
  sct_number_set set;
  bool more;
};

struct sct_finding {
  int path;
  const struct sct_operation *operation; /* the profile's own */
  enum sct_method method;                /* by ranks where the baseline lacks the operation */
  enum sct_cause cause;
  double excess; /* seconds, summed over ranks */
  double share;  /* of the time of all ranks in the run */
  struct sct_named_ranks waiting, awaited;
  /* Sentences that name the timer, the operation and the ranks. `text` goes with `excess`, and
   * `remark` with the tables, whose times are the mean rank's. */
  char *text, *remark;
};

struct sct_findings {
  bool judged; /* false if no operations were recorded; there is then nothing to show */
  enum sct_method method;
  const char *method_text; /* a sentence */
  SCT_ARRAY(char *) warnings;
  SCT_ARRAY(struct sct_finding) list; /* the largest excess first */
};

#endif
