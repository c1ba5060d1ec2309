/* What lies inside a timer's own time: sampled functions, the call sites of its operations, its
 * OpenMP regions, and the kernels that it launched. They hang under a path and never change it. */
#ifndef SCT_PROFILE_DETAILS_H
#define SCT_PROFILE_DETAILS_H

#include "profile/measures.h"

/* The numbers are in snapshots. */
enum sct_detail_kind {
  SCT_FUNCTION,
  SCT_CALL_SITE,
  SCT_OPENMP_REGION,
  SCT_KERNEL,
  SCT_LIBRARY, /* all samples in one executable or library, which its file names */
  SCT_DETAIL_KINDS
};

enum {
  SCT_MOST_DETAILS = 100, /* of one kind in one path; the others are summed up */
  SCT_LEAST_SAMPLES = 5,  /* a function with fewer is chance, and people are not shown it */
};

/* The name of a function of "(program)" that stands for the CPU time which the samples missed. */
#define SCT_NOT_SAMPLED "(not sampled)"

/* A place in the program. Addresses differ between ranks, so it is known by object and offset. */
struct sct_code {
  const char *object; /* the path of the executable or library, or NULL for code that is in none */
  const char *build_id; /* in hexadecimal, or NULL */
  uint64_t offset; /* as in the object's symbol table: of a function's start, or inside a call */
  uint64_t hot_offset; /* of a function: where most of its samples were, on the slowest rank */
  /* Looked up once for all ranks, and NULL or 0 until then, or if the object does not tell. The
   * line of a function is that of `hot_offset`. A kernel has nothing but a name. */
  const char *name, *file;
  int line;
  const char *unit; /* its source file, if the object has another function of that name */
};

struct sct_detail {
  int kind;              /* enum sct_detail_kind */
  const char *operation; /* of a call site: "MPI_Allreduce" */
  bool rest; /* it stands for all of its kind and operation that were too small to keep */
  struct sct_code code;
  uint64_t calls;          /* of all ranks; for a function, its samples */
  double bytes;            /* of a call site */
  struct sct_ranking time; /* over the ranks that have it; a function's sums their threads */
  struct sct_pop_inputs pop_inputs; /* of a region */
};
typedef SCT_ARRAY(struct sct_detail) sct_details;

bool sct_is_unsampled_time(const struct sct_detail *detail);

/* Samples count the CPU time of all threads, which together can be longer than their timer. This is
 * the factor, at most 1, that makes them fit into its `self` time beside the calls. */
double sct_sample_scale(double sampled, double in_calls, double self, int threads);

/* By kind, operation and place, so 0 for two that are to be added up. */
int sct_order_details(const void *left, const void *right);
/* With `same_rank` the times add up to that one rank's, and else they are of different ranks. */
void sct_detail_add(struct sct_detail *into, const struct sct_detail *from, bool same_rank);
/* Orders them, adds up those of one place, and keeps the SCT_MOST_DETAILS longest of each kind. */
void sct_details_settle(sct_details *details, bool same_rank);

enum sct_detail_grouping {
  SCT_BY_PLACE, /* as they were measured */
  /* For people: joins the parts of a function that a compiler has split, and the calls of one line.
   * Functions with too few samples count as left over. */
  SCT_BY_LINE,
  SCT_BY_FUNCTION, /* for comparing builds: the same, but joins all that have one name */
};

/* Those of one kind, the longest first, with what is left over last. Free `at`; the strings stay
 * the profile's. */
sct_details sct_details_of_kind(const sct_details *details, enum sct_detail_kind kind,
                                enum sct_detail_grouping grouping);
/* 0 for two that SCT_BY_LINE joins. */
int sct_order_details_by_line(const void *left, const void *right);

/* For people, to be freed: "PairLJCut::compute", or without a name "libfoo.so+0x1a2b0", or
 * "(others)". With `with_line`, " (pair_lj_cut.cpp:112)" follows if it is known. */
char *sct_detail_label(const struct sct_detail *detail, bool with_line);
char *sct_code_label(const struct sct_code *code, bool with_line);

/* How the note begins that says why names could not be looked up. */
#define SCT_UNNAMED_NOTE "Some code has no names, as"

/* If code without a name holds a notable share of the time, one sentence on what would help, to be
 * freed. NULL otherwise, and if a note already gives the cause. */
struct sct_profile;
char *sct_names_hint(const struct sct_profile *profile);

#endif
