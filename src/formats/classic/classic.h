/* The parts of SCT 1.0's text report. Every layout is one table: a name, up to two id columns, and
 * one of three sets of values. */
#ifndef SCT_FORMATS_CLASSIC_CLASSIC_H
#define SCT_FORMATS_CLASSIC_CLASSIC_H

#include "base/text.h"
#include "profile/fold.h"
#include "profile/ranks.h"

#include <stdio.h>

struct sct_classic {
  FILE *out;
  const struct sct_profile *profile;
  int context;
  int merging; /* SCT_APART in a program without threads */
  bool reduces_ranks, reduces_threads;
  bool shows_rank, shows_thread, shows_phase, nested;
  enum { SCT_SUMS, SCT_CALL_STATISTICS, SCT_REDUCTION } values;
  int name_width, calls_width;
};

/* Whose row it is. `thread` is a number or a phase. */
struct sct_classic_key {
  const char *name;
  int depth, rank, thread;
};

struct sct_classic sct_classic_table_for(const struct sct_profile *profile, FILE *out);
void sct_classic_rule(const struct sct_classic *table);
void sct_classic_heading(const struct sct_classic *table);

/* Both print nothing for a thread that was not chosen. Of `members` ranks or threads, those that
 * the row lacks count as 0. */
void sct_classic_total(const struct sct_classic *table, struct sct_classic_key key,
                       const struct sct_row *total);
void sct_classic_reduced_row(const struct sct_classic *table, int rank,
                             const struct sct_reduced_row *reduced, int members);
bool sct_classic_wants_thread(const struct sct_classic *table, int thread);
bool sct_classic_wants_rank(const struct sct_classic *table, int rank);

/* The rows of one rank as trees: the serial phase's, then each thread's. */
void sct_classic_trees(const struct sct_classic *table, const struct sct_process *process,
                       sct_totals *totals);

/* The rows of a reduction over ranks, or over the threads of each. False if memory ran out. */
void sct_classic_reduce_ranks(const struct sct_classic *table);
bool sct_classic_reduce_threads(const struct sct_classic *table, const struct sct_view *view);

#endif
