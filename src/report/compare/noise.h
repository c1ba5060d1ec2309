/* By how much a series has changed from the old runs to the new, and whether that is noise. */
#ifndef SCT_REPORT_COMPARE_NOISE_H
#define SCT_REPORT_COMPARE_NOISE_H

#include "report/compare/join.h"

enum sct_side { SCT_OLD, SCT_NEW, SCT_SIDES };

struct sct_change {
  /* They differ only for a row that has moved from one timer to another. */
  const struct sct_series *series[SCT_SIDES];
  double mean[SCT_SIDES];   /* of the runs that measured it; NAN if none did */
  size_t listed[SCT_SIDES]; /* the runs that have its row */
  double amount, fraction;  /* new less old, and that over the old */
  double noise;             /* half the 95% confidence interval of `amount`, or NAN */
  bool within_noise;
  bool replaced; /* by the change of a row that has moved */
  bool fails;    /* the gate */
};

/* `counts` has the runs of each side, of which the old ones come first. A series may be NULL. */
struct sct_change sct_change_of(const struct sct_series *old, const struct sct_series *new,
                                const size_t counts[SCT_SIDES]);

#endif
