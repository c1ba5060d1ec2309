/* The POP table across runs on different numbers of CPUs. doc/comparing.md has the formulas.
 * A value that is not known is NAN. */
#ifndef SCT_ANALYSIS_COMPARE_SCALING_H
#define SCT_ANALYSIS_COMPARE_SCALING_H

#include "analysis/compare/code.h"
#include "analysis/compare/quantities.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/efficiency/throughput.h"

/* Each compares a run with the first. All but the speed-up are fractions, which may pass 1. */
enum sct_scalability {
  SCT_SPEEDUP,
  SCT_GLOBAL,
  SCT_COMPUTATION,
  SCT_INSTRUCTION,
  SCT_IPC,
  SCT_FREQUENCY,
  SCT_SCALABILITIES
};

struct sct_scaling_run {
  const char *file;
  const struct sct_profile *profile;
  int path; /* the studied timer in that profile, or -1 for the run's elapsed time */
  int cpus;
  double time;          /* of the longest rank */
  double ideal_speedup; /* cpus over those of the first run */
  double of[SCT_SCALABILITIES];
  struct sct_efficiency efficiency;
  struct sct_rates rates; /* of progress, in the unit of the table */
};

/* A line of the table. The lines are a tree of fractions in preorder, with global efficiency at
 * depth 0; each is the product of its children. Where that is not known, the speed-up over the
 * ideal one comes first. */
struct sct_scaling_line {
  const char *label; /* "Global efficiency" */
  int depth;
  double *values; /* one per run */
};

/* An operation's or a detail's time on the mean rank, or a metric, within the studied timer. */
struct sct_scaling_row {
  char *label;
  char *column; /* in CSV */
  const char *unit;
  double *values; /* one per run */
};
typedef SCT_ARRAY(struct sct_scaling_row) sct_scaling_rows;

/* What a timer, without its children, costs the last run beyond ideal scaling. */
struct sct_scaling_limit {
  char *name;           /* its path: "step > halo" */
  const char *own_name; /* the end of that */
  double first_time;    /* its own time in the first run, on the rank that others wait for */
  double last_time;     /* and in the last */
  double lost;          /* last_time less what ideal scaling would leave of first_time */
  double share;         /* lost, over the last run's time */
  double imbalance;     /* its longest rank's time over the mean, in the last run */
  int slowest_rank;
  bool waiting; /* it is known to be mostly waiting, so its slowest rank is no culprit */
};

struct sct_scaling {
  const char *timer; /* the name of the studied timer, or NULL for the elapsed time */
  const char *unit;  /* of progress: the first that any run has, or NULL */
  bool weak;
  char *assumption; /* a sentence: strong or weak scaling, and why */
  char *verdict;    /* a few sentences: how well it scales, the cause, the timer and the rank */
  SCT_ARRAY(struct sct_scaling_run) runs;     /* fewest CPUs first; counts may repeat */
  SCT_ARRAY(struct sct_scaling_line) lines;   /* those known for at least one run */
  SCT_ARRAY(struct sct_scaling_limit) limits; /* those that lose time, worst first */
  sct_scaling_rows operations;                /* the longest in the last run first */
  sct_scaling_rows metrics;
  sct_scaling_rows code[SCT_DETAIL_KINDS]; /* ordered like the operations */
  sct_sentences notes;                     /* sentences: what is missing, and how to get it */
};

enum sct_scaling_kind { SCT_UNSTATED, SCT_STRONG, SCT_WEAK };

/* Fills `scaling` from `count` runs, at least one, which must outlive it. `timer` is a name, a
 * path, or NULL for the whole run. Returns NULL, or the cause of a failure, to be freed. */
char *sct_scaling_of(struct sct_scaling *scaling, const struct sct_named_run *runs, size_t count,
                     enum sct_scaling_kind kind, const char *timer);
void sct_scaling_free(struct sct_scaling *scaling);

#endif
