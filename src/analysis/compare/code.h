/* Lines up the details of several runs: functions, call sites, OpenMP regions and kernels. They
 * match by timer, kind and name, as offsets and lines change from build to build. */
#ifndef SCT_ANALYSIS_COMPARE_CODE_H
#define SCT_ANALYSIS_COMPARE_CODE_H

#include "report/compare/match.h"

struct sct_detail_words {
  const char *key, *list; /* of one in CSV, and of all in JSON */
  const char *title, *plural;
};
extern const struct sct_detail_words sct_detail_words[SCT_DETAIL_KINDS];

/* All are NAN if the run recorded nothing of that kind. */
struct sct_code_in_run {
  double mean, max; /* over all ranks */
  double calls;     /* of all ranks; for a function, its samples */
  double error;     /* the standard error of `mean`, or 0 if that is exact */
};

struct sct_matched_code {
  int timer;             /* a path of match->timers */
  int kind;              /* enum sct_detail_kind */
  const char *operation; /* of a call site */
  char *name;
  char *label; /* for people: the name, after a call site's operation */
  struct sct_code_in_run *runs;
};
typedef SCT_ARRAY(struct sct_matched_code) sct_matched_codes;

/* Leaves out what a profile has summed up as the rest, and functions that have too few samples in
 * every run. */
sct_matched_codes sct_match_code(const struct sct_match *match, const struct sct_named_run *runs);
void sct_matched_codes_free(sct_matched_codes *all);

#endif
