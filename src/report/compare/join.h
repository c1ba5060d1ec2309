/* The tables of several runs, joined by row, and how much each row has changed. */
#ifndef SCT_REPORT_COMPARE_JOIN_H
#define SCT_REPORT_COMPARE_JOIN_H

#include "analysis/efficiency/efficiency.h"
#include "report/compare/match.h"

struct sct_point {
  double value;    /* NAN if the run did not measure it */
  double variance; /* of that, from sampling or from what the run summed up as its rest */
  bool listed;     /* the run has that row */
};

/* One cell of one table, in every run. */
struct sct_series {
  size_t table; /* its number in each run's report */
  /* These are of the first run that has it. */
  const struct sct_column *column;
  const struct sct_table_row *row;
  int timer;                /* a path of match.timers, or -1 */
  int row_number;           /* the same for all series of a row */
  struct sct_point *points; /* by run */
};

struct sct_join {
  const struct sct_named_run *runs;
  struct sct_match match;
  struct sct_factor_tree factors;      /* the largest of any run */
  struct sct_report **reports;         /* by run */
  SCT_ARRAY(struct sct_series) series; /* of the columns that are compared or hidden */
  struct sct_names names;
  struct sct_map rows, cells;
};

/* There is at least one run, and all must outlive the result. */
struct sct_join sct_join_runs(const struct sct_named_run *runs, size_t count);
void sct_join_free(struct sct_join *join);

/* A table as the first run has it, for its key, title and flags. */
static inline const struct sct_table *sct_joined_table(const struct sct_join *join, size_t table) {
  return join->reports[0]->tables.at[table];
}

const char *sct_joined_verdict(const struct sct_join *join, size_t run);

/* False for a row that sums up the rest. `column` may be NULL for any. */
bool sct_series_is(const struct sct_join *join, const struct sct_series *series, const char *table,
                   const char *column);
/* The series must have a timer. */
static inline bool sct_series_is_of_program(const struct sct_join *join,
                                            const struct sct_series *series) {
  return sct_is_program(&join->match.timers.paths.at[series->timer]);
}
/* The series of another column in the same row, or NULL. */
const struct sct_series *sct_series_beside(const struct sct_join *join,
                                           const struct sct_series *series, const char *column);

/* Views show the series of one column as a table. Finds or adds that table, and adds the row. */
struct sct_table *sct_add_series_row(struct sct_report *report, const struct sct_join *join,
                                     const struct sct_series *series, double weight);

/* By how much a series has changed from the old runs to the new, and whether that is noise. */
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
