/* Counters and other metrics, by timer. */
#include "report/source.h"

/* The timers around one that counted only repeat it. So for each path, this tells whether some
 * counter is larger than in its children together. To be freed. */
static bool *counts_itself(const struct sct_profile *profile) {
  sct_values *inside = sct_alloc(profile->paths.count, sizeof *inside);
  bool *counts = sct_alloc(profile->paths.count, sizeof *counts);
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    SCT_EACH (value, path->values) {
      if (value->metric < SCT_BUILT_IN_METRICS) continue;
      counts[i] |= fabs(value->amount) > 1.01 * fabs(sct_amount_or(&inside[i], value->metric, 0));
      if (path->parent >= 0) sct_values_add(&profile->metrics, &inside[path->parent], value);
    }
    free(inside[i].at);
  }
  free(inside);
  return counts;
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  bool *counts = counts_itself(profile), counts_cycles = false;
  SCT_EACH (timer, source->timers) {
    const struct sct_path *path = *timer;
    int number = sct_path_number(source, path);
    bool any = false;
    SCT_EACH (value, path->values) any |= !sct_metric_of(profile, value->metric)->internal;
    if (!any) continue;
    /* The user has asked for them, so they weigh more than other tables do. */
    sct_add_row(table, number, NULL,
                counts[number] ? 3 * sct_side_weight(source, path->time.max) : 0);
    sct_put_counts(
        table, profile,
        (struct sct_counts){&path->values, &path->pop_inputs, path->time.max, path->thread_time},
        true);
  }
  free(counts);
  SCT_EACH (metric, profile->metrics)
    counts_cycles |= sct_event_has_role(metric->name, "PAPI_TOT_CYC");
  if (!counts_cycles && sct_profile_program(profile) >= 0)
    sct_add_paragraph(table->report, SCT_FOOTNOTE, 0,
                      sct_copy("IPC was not measured: it needs hardware counters. 'sct events' "
                               "lists those that work."));
}

const struct sct_table_type sct_metrics_table = {"metrics", "Counters by timer", 0, fill};
