#include "report/source.h"

#include <string.h>

struct sct_source sct_source_of(const struct sct_profile *profile,
                                const struct sct_diagnosis *diagnosis) {
  struct sct_source source = {profile,
                              diagnosis,
                              .length = sct_run_length(profile),
                              .ranks = sct_measured_ranks(profile),
                              .several_ranks = profile->run.ranks > 1,
                              .factors = sct_factor_tree_of(profile),
                              .reference = profile};
  int *order = sct_path_order(profile, SCT_HOTTEST_FIRST);
  for (size_t i = 0; i < profile->paths.count; i++)
    if (profile->paths.at[order[i]].time.count)
      *SCT_PUSH(source.timers) = &profile->paths.at[order[i]];
  free(order);
  SCT_EACH (path, source.timers) source.has_stacks |= (*path)->frames.count > 0;
  return source;
}

bool sct_mixes_groups(const struct sct_source *source, const struct sct_path *path) {
  int groups = 0;
  SCT_EACH (group, source->diagnosis->groups)
    groups += group->times[sct_path_number(source, path)].time.count > 0;
  return groups > 1 && !source->compared && !sct_is_program(path);
}

const struct sct_column sct_share_column = {
    "share", "Share", SCT_IN_PERCENT, .help = "The mean rank's time in it, as a share of the run.",
    SCT_ADDS};
const struct sct_column sct_calls_column = {
    "calls", "Calls", SCT_AS_CALLS,
    .help = "Of all threads of a rank, as the mean of the ranks that have any.",
    SCT_COMPARED | SCT_ADDS_IN_TURN};
const struct sct_column sct_size_column = {
    "size",          "Size", SCT_AS_AMOUNT, .symbol = "B", .help = "The data of the mean call.",
    SCT_ONLY_IN_FULL};
const struct sct_column sct_imbalance_column = {
    "imbalance", "Imbal.", SCT_AS_IMBALANCE,
    .help = "By how much the slowest works longer than if all shared the work evenly."};
const struct sct_column sct_slowest_column = {
    "slowest", "Slowest", SCT_AS_ID,
    .help = "The rank with the most work in it, where that is uneven."};
const struct sct_column sct_lost_column = {"lost", "Lost", SCT_IN_SECONDS,
                                           .help = "The time that it costs the run.", SCT_ADDS};

const struct sct_column sct_published_column = {"published", .unit = SCT_IN_SECONDS,
                                                .flags = SCT_HIDDEN | SCT_ADDS};
const struct sct_column sct_published_max_column = {"published_max", .unit = SCT_IN_SECONDS,
                                                    .flags = SCT_HIDDEN | SCT_ADDS_IN_TURN};
const struct sct_column sct_published_calls_column = {"published_calls", .unit = SCT_AS_CALLS,
                                                      .flags = SCT_HIDDEN | SCT_ADDS};
const struct sct_column sct_published_bytes_column = {"published_bytes", .unit = SCT_AS_AMOUNT,
                                                      .flags = SCT_HIDDEN | SCT_ADDS};

void sct_put_time(struct sct_table *table, const struct sct_source *source,
                  const struct sct_spread *time, bool by_max) {
  static const struct sct_column total = {"total", "Total", SCT_IN_SECONDS,
                                          .help = "All the time in it.",
                                          SCT_COMPARED | SCT_ADDS_IN_TURN};
  static const struct sct_column mean = {
      "mean", "Mean", SCT_IN_SECONDS,
      .help = "The time in it, as the mean of the ranks that have any.", SCT_ADDS_IN_TURN};
  static const struct sct_column max = {
      "max", "Max", SCT_IN_SECONDS, .help = "The longest time of any rank, be it work or waiting.",
      SCT_ADDS_IN_TURN};
  sct_put(table, sct_share_column, time->sum / source->ranks / source->length);
  if (source->several_ranks) {
    sct_put(table, sct_with_flags(mean, by_max ? 0 : SCT_COMPARED), sct_spread_mean(time));
    sct_put(table, sct_with_flags(max, by_max ? SCT_COMPARED : 0), time->max);
  } else {
    sct_put(table, total, time->max);
  }
}

void sct_put_calls(struct sct_table *table, const struct sct_source *source,
                   const struct sct_spread *time, uint64_t calls, int expected) {
  static const struct sct_column per_call = {"per_call", "Per call", SCT_IN_SECONDS,
                                             .help = "The time over the calls."},
                                 ranks = {"ranks", "Ranks", SCT_AS_CALLS,
                                          .help = "How many ranks have it, if not all do."},
                                 max_rank = {"max_rank", "Max on", SCT_AS_ID,
                                             .help = "The rank that has the longest time.",
                                             SCT_ONLY_IN_FULL},
                                 min = {"min", "Min", SCT_IN_SECONDS,
                                        .help = "The shortest time of any rank that has it.",
                                        SCT_ONLY_IN_FULL};
  bool serial = !source->several_ranks && source->profile->run.threads == 1;
  sct_put(table, sct_calls_column, calls ? (double)calls / time->count : NAN);
  sct_put(table, per_call, calls && serial ? time->sum / (double)calls : NAN);
  sct_put(table, ranks, time->count < expected ? (double)time->count : NAN);
  sct_put(table, max_rank, source->several_ranks ? (double)time->max_rank : NAN);
  sct_put(table, min, source->several_ranks ? time->min : NAN);
}

struct sct_unit sct_unit_of_metric(const struct sct_metric *metric) {
  return (struct sct_unit){strcmp(metric->unit, "s") == 0 ? SCT_IN_SECONDS : SCT_AS_AMOUNT,
                           metric->unit};
}
