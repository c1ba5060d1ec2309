/* What runs measured beside the times of their timers, lined up from run to run: efficiencies,
 * operations and metrics. */
#ifndef SCT_ANALYSIS_COMPARE_QUANTITIES_H
#define SCT_ANALYSIS_COMPARE_QUANTITIES_H

#include "report/compare/match.h"

enum sct_quantity_kind { SCT_OF_FACTOR, SCT_OF_OPERATION, SCT_OF_TIMER_METRIC, SCT_OF_RANK_METRIC };

enum sct_aspect {
  SCT_AMOUNT,       /* a factor, a timer's metric, or the mean over all ranks of the others */
  SCT_LARGEST_RANK, /* of a rank's metric */
  SCT_CALL_COUNT,   /* of an operation, on all ranks together */
  SCT_BYTE_COUNT,   /* likewise */
  SCT_ASPECTS
};

struct sct_quantity {
  enum sct_quantity_kind kind;
  int timer;                      /* a path of match->timers, or -1 for the whole run */
  const char *key, *label, *unit; /* a factor's unit is "%", though its values are fractions */
  int depth;                      /* of a factor of the whole run, in their tree */
  bool counter;                   /* which may have the key of one of libsct's own metrics */
  bool largest;                   /* its amounts do not add up: the largest counts */
  double (*runs)[SCT_ASPECTS];    /* NAN where a run did not measure it */
};
typedef SCT_ARRAY(struct sct_quantity) sct_quantities;

/* The strings are the profiles' own. The factors of the whole run come first, in preorder. */
sct_quantities sct_quantities_of(const struct sct_match *match, const struct sct_named_run *runs);
void sct_quantities_free(sct_quantities *quantities);

/* An amount with its unit: "62.5%", "1.25 ms", "4.10 MB", or "-" for NAN. */
struct sct_label sct_amount_text(const char *unit, double amount);

#endif
