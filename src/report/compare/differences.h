/* The attributes and the facts of the run in which two sides differ. */
#ifndef SCT_REPORT_COMPARE_DIFFERENCES_H
#define SCT_REPORT_COMPARE_DIFFERENCES_H

#include "report/compare/noise.h"

struct sct_difference {
  const char *key;
  bool of_run;             /* a fact such as the number of ranks, not the program's attribute */
  char *values[SCT_SIDES]; /* those of a side's runs, joined by ", "; NULL if none has it */
};
typedef SCT_ARRAY(struct sct_difference) sct_differences;

/* Free the values, and `at`. */
sct_differences sct_differences_of(const struct sct_named_run *runs,
                                   const size_t counts[SCT_SIDES]);

#endif
