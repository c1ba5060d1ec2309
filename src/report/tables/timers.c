/* The timers, which are the trunk of the tree. */
#include "report/source.h"

/* Of the run. A timer with more is always listed. */
static const double LARGE_SHARE = 0.1;
/* A timer with less of both, on its slowest rank, is only summed up with others. */
static const double LEAST_SHARE = 0.001, LEAST_SECONDS = 100e-6;
/* Measuring distorts a timer whose mean call takes less than this many times the cost of a pair. */
static const double DISTORTED = 10;

static const struct sct_column
    self = {"self", "Self", SCT_IN_SECONDS,
            .help = "The part of the mean that is outside the timers within it."},
    thread = {"thread", "Thread", SCT_AS_ID,
              .help = "The slowest thread of the slowest rank, where threads are uneven."},
    node = {"node", "Node", SCT_AS_TEXT, .help = "Of the slowest rank.", SCT_ONLY_IN_FULL},
    efficiency = {"parallel", "Efficiency", SCT_AS_EFFICIENCY,
                  .help = "The share of its CPUs' time that is useful.", SCT_ONLY_IN_FULL},
    busy = {"busy", .unit = SCT_IN_SECONDS, .flags = SCT_HIDDEN | SCT_ADDS_IN_TURN};

static double weight_of(const struct sct_source *source, const struct sct_path *path) {
  const struct sct_diagnosis *diagnosis = source->diagnosis;
  int number = sct_path_number(source, path);
  bool in_verdict = number == diagnosis->work.path ||
                    (diagnosis->losses.count && number == diagnosis->losses.at->path);
  double longest = path->time.max / source->length;
  if (in_verdict || path->running || path->time.sum >= LARGE_SHARE * source->length * source->ranks)
    return SCT_ALWAYS;
  return longest < LEAST_SHARE && path->time.max < LEAST_SECONDS ? 0 : fmin(longest, 0.5);
}

static const char *marks_of(const struct sct_profile *profile, const struct sct_path *path) {
  static const char *const marks[3][3] = {{NULL, "*", "!"}, {"~", "~*", "~!"}, {"+", "+*", "+!"}};
  bool distorted = fmax(path->thread_time, path->time.sum) <
                   DISTORTED * profile->run.pair_cost * (double)path->calls;
  bool is_untimed = sct_values_find(&path->values, SCT_UNTIMED_CALLS);
  return marks[is_untimed ? 2 : distorted][path->unstopped ? 2 : path->running];
}

/* For each path, the time of its busiest thread without waiting, which the gate of sct diff goes
 * by. NAN if waiting was not measured. To be freed. */
static double *busy_times(const struct sct_profile *profile) {
  double *times = sct_alloc(profile->paths.count, sizeof *times);
  bool any_operation = false;
  for (size_t i = 0; i < profile->paths.count; i++)
    any_operation |= profile->paths.at[i].operations.count > 0;
  /* Until its path's turn, an entry holds the time in the operations of its children. */
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    SCT_EACH (operation, path->operations) times[i] += operation->time.max;
    if (path->parent >= 0) times[path->parent] += times[i];
    if (path->pop_inputs.cpus)
      times[i] = path->pop_inputs.useful_max +
                 sct_amount_or(&path->values, SCT_MPI_IO_TIME, 0) / path->time.count;
    else
      times[i] = any_operation ? fmax(0, path->time.max - times[i]) : NAN;
  }
  return times;
}

static void put_balance(struct sct_table *table, const struct sct_source *source,
                        const struct sct_path *path) {
  struct sct_balance balance = sct_balance_of(source->profile, path);
  sct_put(table, sct_imbalance_column, balance.imbalance);
  sct_put(table, sct_slowest_column,
          source->several_ranks && balance.rank >= 0 ? (double)balance.rank : NAN);
  sct_put(table, thread, balance.thread >= 0 ? (double)balance.thread : NAN);
  sct_put_text(table, node, source->profile->hosts.count > 1 ? balance.host : NULL);
  sct_put(table, efficiency,
          path->pop_inputs.cpus > 1
              ? sct_efficiency_of(source->profile, sct_path_number(source, path)).of[SCT_PARALLEL]
              : NAN);
}

static void explain_marks(struct sct_report *report, const struct sct_profile *profile) {
  sct_add_words(report, SCT_FOOTNOTE, "*=still running.")->mark = '*';
  sct_add_words(report, SCT_FOOTNOTE, "!=a stop was skipped, so it holds time that is not its own.")
      ->mark = '!';
  sct_add_words(report, SCT_FOOTNOTE, "~=under %s a call, so measuring distorts it.",
                sct_duration(DISTORTED * profile->run.pair_cost).text)
      ->mark = '~';
  sct_add_paragraph(report, SCT_FOOTNOTE, SCT_ALWAYS,
                    sct_copy("+=some calls were only counted, and their time is the parent's."))
      ->mark = '+';
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  bool flat = sct_lacks_nesting(profile);
  double *busy_time = busy_times(profile);
  SCT_EACH (timer, source->timers) {
    const struct sct_path *path = *timer;
    int number = sct_path_number(source, path),
        in_context = profile->contexts.at[path->context].ranks;
    sct_add_row(table, number, NULL, weight_of(source, path))->marks = marks_of(profile, path);
    sct_put_time(table, source, &path->time, true);
    sct_put(table, self, flat ? NAN : path->self / path->time.count);
    sct_put_calls(table, source, &path->time, path->calls, in_context ? in_context : source->ranks);
    put_balance(table, source, path);
    sct_put(table, sct_published_max_column, path->time.max);
    sct_put(table, sct_published_calls_column, path->calls ? (double)path->calls : NAN);
    sct_put(table, busy, busy_time[number]);
  }
  free(busy_time);
  explain_marks(table->report, profile);
  if (flat)
    sct_add_words(table->report, SCT_FOOTNOTE,
                  "Timers overlap: set SCT_NESTEDTIMERS=1 for the call tree and self times.");
}

const struct sct_table_type sct_timers_table = {"timers", "Timer", SCT_IN_TREE | SCT_ONLY_COMPARED,
                                                fill};
