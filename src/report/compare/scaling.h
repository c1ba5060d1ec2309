/* The POP table across runs on different numbers of CPUs. doc/comparing.md has the formulas.
 * A value that is not known is NAN. */
#ifndef SCT_REPORT_COMPARE_SCALING_H
#define SCT_REPORT_COMPARE_SCALING_H

#include "analysis/efficiency/efficiency.h"
#include "report/compare/join.h"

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
  size_t joined; /* its number in the join */
  int path;      /* the studied timer in that profile, or -1 for the run's elapsed time */
  int cpus;
  double time;          /* of the longest rank */
  double ideal_speedup; /* cpus over those of the first run */
  double of[SCT_SCALABILITIES];
  struct sct_efficiency efficiency;
};

/* What a timer, without its children, costs the last run beyond ideal scaling. */
struct sct_scaling_limit {
  int timer;                    /* a path of join.match.timers */
  const struct sct_path *path;  /* the same in the last run */
  double first_time, last_time; /* what it adds to those two runs */
  double lost;                  /* last_time less what ideal scaling would leave of first_time */
};

struct sct_scaling {
  struct sct_join join;
  const char *name; /* of the studied timer, or NULL for the elapsed time */
  int timer;        /* its path of join.match.timers, or -1 if the study is of the whole run */
  bool weak;
  SCT_ARRAY(struct sct_scaling_run) runs;     /* fewest CPUs first; counts may repeat */
  SCT_ARRAY(struct sct_scaling_limit) limits; /* those that lose time, worst first */
  struct sct_report *report;
};

enum sct_scaling_kind { SCT_UNSTATED, SCT_STRONG, SCT_WEAK };

/* Fills `scaling`, which must not move, from `count` runs, at least one, which must outlive it.
 * `timer` is a name, a path, or NULL for the whole run. Returns NULL, or the cause of a failure, to
 * be freed. */
char *sct_scaling_of(struct sct_scaling *scaling, const struct sct_named_run *runs, size_t count,
                     enum sct_scaling_kind kind, const char *timer);
void sct_scaling_free(struct sct_scaling *scaling);

/* Whether a path of join.match.timers is the studied timer or within it. -1 is the whole run. */
bool sct_is_studied(const struct sct_scaling *scaling, int timer);

/* Sets `*timer` to the path of match->timers that `name` means, or without a name to the one that
 * stands for the whole run, or to -1 for the elapsed time. Returns NULL, or the cause of a failure,
 * to be freed. */
char *sct_scaling_timer(const struct sct_match *match, const struct sct_named_run *runs,
                        const char *name, int *timer);

/* Fills `limits` from the first and the last run. */
void sct_scaling_limits(struct sct_scaling *scaling);

/* These two fill the report, once all else is there. */
void sct_scaling_explain(struct sct_scaling *scaling, enum sct_scaling_kind kind);
void sct_scaling_tabulate(struct sct_scaling *scaling);

#endif
