/* A profile: what a run measured, summed up over its ranks. Its size follows the number of
 * distinct timers, not of ranks; the detail of one rank is a struct sct_process.
 *
 * Every string in it is valid UTF-8 and belongs to its name table (see sct_intern), so equal
 * strings have equal addresses. An unknown string is NULL. Ranks are those of the communicator
 * that the report was made on. */
#ifndef SCT_PROFILE_PROFILE_H
#define SCT_PROFILE_PROFILE_H

#include "base/names.h"
#include "profile/details.h"
#include "profile/frames.h"
#include "profile/history.h"
#include "profile/measures.h"
#include "profile/metrics.h"
#include "profile/number_set.h"
#include "profile/replayed.h"

#include <string.h>

/* The timer around a whole run, which exists under libsct-intercept. */
#define SCT_PROGRAM_TIMER "(program)"

/* How the note on a report that lacks ranks begins. */
#define SCT_PARTIAL_NOTE "This report is partial:"

enum {
  SCT_MAX_NAME_BYTES = 4096,
  SCT_MAX_TIMERS = 1 << 20,
  SCT_MAX_DEPTH = 4096,
  SCT_MAX_RANKS = 1 << 24,
  SCT_MAX_THREADS = 1 << 16,
};

/* In place of a thread number. */
enum { SCT_SERIAL_PHASE = -1, SCT_PARALLEL_PHASE = -2 };

/* What the classic report shows. The values are those of <sct.h>. */
enum { SCT_EACH_ONE = -1, SCT_REDUCED = -2 };
enum sct_merging { SCT_MERGED = 1, SCT_SERIAL_ONLY = 2, SCT_PARALLEL_ONLY = 4, SCT_APART = 8 };
enum sct_event_mode { SCT_NO_EVENTS, SCT_EVENT_COUNTS, SCT_EVENT_RATES };

struct sct_choices {
  int rank, thread; /* a number, SCT_EACH_ONE or SCT_REDUCED */
  int merging;      /* enum sct_merging */
  int events;       /* enum sct_event_mode */
  bool callstats, nested;
  const char *timer; /* the only timer reported, or NULL */
};

struct sct_run {
  const char *program, *command, *job, *clock, *processor, *mpi_library;
  const char *unobserved; /* why efficiencies were not measured, if there is a special reason */
  const char *no_ideal;   /* why the ideal network was not, though there was a log */
  const char *no_gpu;     /* why GPU time was not, in a program that has loaded a driver */
  const char *narrowed;   /* the options of sct report that left a part of the run out, or NULL */
  double whole_length;    /* of the run before that, or 0 */
  const char *whole_verdict; /* likewise, or NULL */
  double started;            /* seconds since 1970, or 0 */
  double elapsed;            /* of the longest rank */
  double reset;              /* how far into `elapsed` all timers were last reset, or 0 */
  double sampling_interval;  /* CPU time between a thread's samples, or 0 without samples */
  double unmeasured;         /* how long a rank had run when "(program)" began, at most */
  double paused;        /* how long measuring was paused within `elapsed`, on the longest rank */
  double pair_cost;     /* what a start and a stop take, or 0 */
  double interval;      /* of the series of all ranks, or 0 */
  uint64_t gpu_dropped; /* records of kernels and copies that were lost, on all ranks */
  int ranks;
  int threads;      /* of the rank with most */
  int longest_name; /* in columns, of any timer, used or not */
  bool mpi, openmp;
  bool threaded; /* OpenMP is loaded or other threads ran timers, so threads are shown */
  bool complete; /* false when merged from snapshots, or when ranks are missing */
};

enum sct_attribute_type { SCT_INT, SCT_LONG, SCT_FLOAT, SCT_DOUBLE, SCT_STRING };

struct sct_attribute {
  const char *key;
  int type; /* enum sct_attribute_type */
  int64_t integer;
  double real;
  const char *text;
};

/* Context 0 is the default one. Others are told apart by name and group. */
struct sct_context {
  const char *name;
  int group;                 /* the lowest rank of its communicator */
  int size;                  /* of its communicator */
  int order;                 /* of creation, on first_rank */
  int first_rank, last_rank; /* its ranks lie between these; first > last if there is none */
  int ranks, thread_sum;     /* that were folded in, and their threads */
};

enum { SCT_MOST_RANK_CLASSES = 64 };

/* Ranks of one executable that run the same timers and repeat the same operations. Sums are kept by
 * class so that the diagnosis can tell groups of ranks with different jobs apart. */
struct sct_rank_class {
  uint64_t key; /* a hash of all that makes the class */
  const char *program;
  int community, community_size; /* see struct sct_process */
  uint64_t operations;           /* a bit for the hash of each name */
  sct_number_set ranks;
  struct sct_spread time; /* of each whole rank */
  struct sct_spread busy; /* the part of that outside MPI */
  /* Waiting for a core, per thread: all of it, and an estimate of the part that held up work. */
  struct sct_spread core_wait;
  struct sct_ranking starved;
  int runnable_ranks; /* that hardly ever slept */
};

/* What the ranks of one class did in one path. A rank's own time there, without the children's, is
 * work, waiting in MPI, and file I/O. If libsct-intercept was not there, all counts as work. */
struct sct_class_times {
  int rank_class;
  double calls;
  struct sct_spread time, all_work; /* with the children */
  struct sct_ranking work;
  struct sct_spread wait, io;
  double ideal_wait;              /* the part of wait.sum that an ideal network would leave */
  double unfollowed_wait;         /* the part of ideal_wait whose cause the replay did not find */
  struct sct_spread instructions; /* of the work, with the children's; empty if none were counted */
};

/* A metric of whole ranks, such as their peak memory. */
struct sct_rank_metric {
  int metric;
  struct sct_spread ranks;
};
typedef SCT_ARRAY(struct sct_rank_metric) sct_rank_metrics;

/* A timer in one context and under one chain of open timers. A parent precedes its children. */
struct sct_path {
  const char *name;
  int context;
  int parent;                      /* -1 at the top */
  int depth;                       /* 0 at the top */
  int last_child, earlier_sibling; /* 0 for none, as the first path is nobody's child */
  int first_rank, order;
  /* Over the ranks that ran it. With a count of 0 the path only leads to others. */
  struct sct_spread time;
  const char *slowest_host; /* of time.max_rank */
  const char *busiest_host; /* of pop_inputs.busiest_rank */
  int slowest_thread;       /* on time.max_rank, or SCT_SERIAL_PHASE */
  uint64_t calls;           /* of all ranks and threads; a running interval counts as one */
  double self;              /* time outside its children, summed over ranks */
  double thread_time;       /* time summed over ranks and threads */
  double even_time;         /* time.sum, had each rank's threads shared their work evenly */
  bool running, unstopped;  /* as in struct sct_row, on any thread */
  sct_values values;
  struct sct_pop_inputs pop_inputs;
  sct_histories history;
  SCT_ARRAY(struct sct_class_times) class_times;
  sct_details details;
  sct_frames frames;
  sct_delays delays;
  SCT_ARRAY(struct sct_operation) operations;
};

struct sct_reduced_counter {
  int metric;
  struct sct_spread values; /* counts or rates, as the choices say */
};

/* A row of the classic report's reduction over ranks, under the profile's choices. */
struct sct_reduced_row {
  const char *name;
  int context;
  int thread; /* a number, SCT_SERIAL_PHASE, or SCT_PARALLEL_PHASE for all threads together */
  struct sct_spread time;
  SCT_ARRAY(struct sct_reduced_counter) counters;
};

/* A node of the machine, with its part of SCT_PROGRAM_TIMER. */
struct sct_host {
  const char *name;
  int ranks, first_rank;
  double time;
  sct_values values;
  struct sct_pop_inputs pop_inputs;
  sct_number_set members; /* its ranks */
  sct_number_set cpus;    /* that any of them may run on */
  int threads;            /* of them all */
  sct_devices devices;
  struct sct_spread work; /* each rank's in all timers, as in struct sct_class_times */
  sct_rank_metrics per_rank;
};

/* What the program has told sct_progress, in one unit. Merging keeps the rank that came furthest,
 * or the slowest of several that came equally far. */
struct sct_throughput {
  const char *unit;
  uint64_t steps;                     /* calls of sct_progress */
  double amount, elapsed;             /* in all; `elapsed` runs to the last call */
  double first_amount, first_elapsed; /* at the first call */
};

static inline bool sct_throughput_prevails(const struct sct_throughput *one,
                                           const struct sct_throughput *other) {
  return one->amount > other->amount ||
         (one->amount == other->amount && one->elapsed > other->elapsed);
}

/* A warning, or something to know when reading the profile. */
struct sct_note {
  const char *text;
  int ranks, first_rank; /* that gave the warning; 0 ranks for a note on the whole run */
};

struct sct_profile {
  struct sct_run run;
  struct sct_choices choices;
  SCT_ARRAY(struct sct_attribute) attributes;
  sct_metrics metrics;
  SCT_ARRAY(struct sct_context) contexts;
  SCT_ARRAY(struct sct_path) paths;
  SCT_ARRAY(struct sct_reduced_row) reduced_rows; /* only if choices.rank is SCT_REDUCED */
  SCT_ARRAY(struct sct_host) hosts;
  SCT_ARRAY(struct sct_rank_class) rank_classes; /* none in a reduced profile of an older release */
  sct_rank_metrics per_rank;
  SCT_ARRAY(struct sct_note) notes;
  SCT_ARRAY(struct sct_throughput) throughputs; /* one per unit */
  struct sct_replayed replayed;
  struct sct_names names;
  struct sct_map index;
};

/* An empty profile of a complete run on one rank, with the default choices. Does not allocate. */
struct sct_profile sct_profile_empty(void);
void sct_profile_free(struct sct_profile *profile);

/* The profile's own copy of `text`, which may be NULL. */
const char *sct_intern(struct sct_profile *profile, const char *text);

/* Each finds its entry or adds an empty one, and copies the strings. Adding moves the array. */
int sct_profile_context(struct sct_profile *profile, const char *name, int group);
int sct_profile_metric(struct sct_profile *profile, const struct sct_metric *metric);
int sct_profile_counter(struct sct_profile *profile, const char *name, bool event);
int sct_profile_path(struct sct_profile *profile, int context, int parent, const char *name);
struct sct_attribute *sct_profile_attribute(struct sct_profile *profile, const char *key);
struct sct_reduced_row *sct_profile_reduced_row(struct sct_profile *profile, int context,
                                                const char *name, int thread);
struct sct_host *sct_profile_host(struct sct_profile *profile, const char *name);
struct sct_note *sct_profile_note(struct sct_profile *profile, const char *text);
struct sct_operation *sct_profile_operation(struct sct_profile *profile, int path, const char *name,
                                            const char *role, const char *runtime);
struct sct_spread *sct_reduced_counter(struct sct_reduced_row *reduced, int metric);
/* Call it after adding to the frames of its paths. */
void sct_profile_trim_frames(struct sct_profile *profile);
void sct_profile_drop_reduced_rows(struct sct_profile *profile);

/* -1 if there is none. `name` need not be the profile's own copy. */
int sct_profile_find_path(const struct sct_profile *profile, int context, int parent,
                          const char *name);
/* A counter may have the name of one of libsct's own metrics. */
int sct_profile_find_metric(const struct sct_profile *profile, const char *name, bool counter);
int sct_profile_find_context(const struct sct_profile *profile, const char *name, int group);
/* For a profile whose lists were filled directly: makes the functions above work. False if an entry
 * is there twice, or a path's parent cannot be one. */
bool sct_profile_build_index(struct sct_profile *profile);

static inline const struct sct_metric *sct_metric_of(const struct sct_profile *profile,
                                                     int metric) {
  return sct_metric_at(&profile->metrics, metric);
}

/* The numbers of some metrics, in the order of the table. Free `at`. */
typedef SCT_ARRAY(int) sct_metric_list;
/* Those that SCT 1.0's formats show. */
sct_metric_list sct_counters_of(const struct sct_profile *profile);
/* Those that our tables show: the counters, and what else any timer has that is not internal. */
sct_metric_list sct_shown_metrics(const struct sct_profile *profile);

static inline bool sct_is_program(const struct sct_path *path) {
  return strcmp(path->name, SCT_PROGRAM_TIMER) == 0;
}
/* The path of SCT_PROGRAM_TIMER, or -1. */
int sct_profile_program(const struct sct_profile *profile);

/* The path whose time holds that of `path`, or -1. `program` is sct_profile_program(), which is
 * also around the timers of other contexts. */
static inline int sct_enclosing_path(const struct sct_profile *profile, int path, int program) {
  const struct sct_path *own = &profile->paths.at[path];
  return own->parent >= 0 || own->context == 0 ? own->parent : program;
}

/* Whether it is incomplete because the run had not ended, and not because ranks are missing. */
bool sct_profile_from_snapshots(const struct sct_profile *profile);

/* Its value for people, to be freed. */
char *sct_attribute_text(const struct sct_attribute *attribute);

/* The paths from the top down to `path`: depth + 1 indices, to be freed. */
int *sct_path_chain(const struct sct_profile *profile, int path);
/* Their names, joined by `separator`, to be freed. */
char *sct_path_text(const struct sct_profile *profile, int path, const char *separator);

/* The indices of an SCT_ARRAY, depth first, to be freed. Each element has a `parent`, which is an
 * index or -1. Siblings that `compare` finds equal keep their order, as all do if it is NULL. */
#define SCT_DEPTH_FIRST(array, compare, data)                                                      \
  sct_depth_first((array).at, (array).count, sizeof *(array).at,                                   \
                  offsetof(__typeof__(*(array).at), parent), compare, data)
typedef int sct_sibling_comparison(const void *one, const void *other, const void *data);
int *sct_depth_first(const void *nodes, size_t count, size_t size, size_t parent_offset,
                     sct_sibling_comparison *compare, const void *data);

/* All contexts in the order of creation, to be freed. */
int *sct_context_order(const struct sct_profile *profile);

/* All paths, depth first and context by context, to be freed. */
enum sct_sibling_order { SCT_BY_CREATION, SCT_HOTTEST_FIRST };
int *sct_path_order(const struct sct_profile *profile, enum sct_sibling_order siblings);

#endif
