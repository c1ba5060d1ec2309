/* What the files of tables/ make their tables from, and the columns that they share. Each file
 * NAME.c there defines sct_NAME_table, and report.mk lists them in their order. */
#ifndef SCT_REPORT_SOURCE_H
#define SCT_REPORT_SOURCE_H

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/figures.h"
#include "report/report.h"

struct sct_source {
  const struct sct_profile *profile;
  const struct sct_diagnosis *diagnosis;
  SCT_ARRAY(const struct sct_path *) timers; /* those that ran, in the order of the tree */
  double length;                             /* of the run */
  int ranks;                                 /* that were measured */
  bool has_stacks;
  /* In a comparison these hold for all runs, so that their tables are alike. */
  bool compared, several_ranks;
  struct sct_factor_tree factors;
  const struct sct_profile *reference; /* the first run */
};

/* Free `timers.at`. */
struct sct_source sct_source_of(const struct sct_profile *profile,
                                const struct sct_diagnosis *diagnosis);

struct sct_table_type {
  const char *key, *title;
  int flags;
  void (*fill)(struct sct_table *table, const struct sct_source *source);
};

static inline int sct_path_number(const struct sct_source *source, const struct sct_path *path) {
  return (int)(path - source->profile->paths.at);
}

/* Whether several groups of ranks ran a timer, so that its calls and its balance mean little. */
bool sct_mixes_groups(const struct sct_source *source, const struct sct_path *path);

/* The weight of a row outside the tree that has something to say about `seconds` of the run. */
static inline double sct_side_weight(const struct sct_source *source, double seconds) {
  return seconds >= SCT_NOTABLE * source->length ? fmin(seconds / source->length, 1) / 10 : 0;
}

extern const struct sct_column sct_share_column, sct_calls_column, sct_size_column,
    sct_imbalance_column, sct_slowest_column, sct_lost_column;

/* The published JSON and CSV of comparisons have these, with meanings that are older than the
 * tables. doc/formats.md gives them. */
extern const struct sct_column sct_published_column, sct_published_max_column,
    sct_published_calls_column, sct_published_bytes_column;

/* Share, Mean and Max. A comparison shows the mean, or with `by_max` the slowest rank's time. */
void sct_put_time(struct sct_table *table, const struct sct_source *source,
                  const struct sct_spread *time, bool by_max);
/* Calls, Per call, Ranks and the extremes. `expected` ranks are no news. */
void sct_put_calls(struct sct_table *table, const struct sct_source *source,
                   const struct sct_spread *time, uint64_t calls, int expected);

/* The unit of a metric's amounts. */
struct sct_unit sct_unit_of_metric(const struct sct_metric *metric);

/* What a timer or a node counted. */
struct sct_counts {
  const sct_values *values;
  const struct sct_pop_inputs *inputs;
  double elapsed, thread_time;
};

/* The key of a metric's column is "counter:NAME" or "metric:NAME", as in the CSV of sct scaling.
 * With `compared`, comparisons have those columns. */
void sct_put_counts(struct sct_table *table, const struct sct_profile *profile,
                    struct sct_counts counts, bool compared);

/* Of a detail or an operation of a timer. */
struct sct_code_of_timer {
  const struct sct_path *path;
  struct sct_detail detail;
};
typedef SCT_ARRAY(struct sct_code_of_timer) sct_code_list;

/* Those of all timers, the longest first. Functions are scaled as sct_functions_of has it. Free
 * `at`. */
sct_code_list sct_code_of_kind(const struct sct_source *source, enum sct_detail_kind kind);

/* Adds a row with its times and calls, and with the weight of a row in the tree. */
struct sct_table_row *sct_add_code_row(struct sct_table *table, const struct sct_source *source,
                                       const struct sct_code_of_timer *code);

/* Call stacks take the place of such a table in the tree. The summary then has only the rows of
 * code that is called from so many places that no frame shows it. */
void sct_yield_to_stacks(struct sct_table *table, const struct sct_source *source);

/* Imbal. and Slowest, for code whose time is work. */
void sct_put_balance_of_code(struct sct_table *table, const struct sct_source *source,
                             const struct sct_code_of_timer *code);

#endif
