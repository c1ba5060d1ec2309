#include "profile/reduced_rows.h"

#include "profile/fold.h"

static void add_total(const struct sct_profile *profile, struct sct_reduced_row *into,
                      const struct sct_row *total, int rank) {
  struct sct_spread time = sct_spread_of(total->time, rank);
  sct_spread_add(&into->time, &time);
  SCT_EACH (value, total->values) {
    if (!sct_is_counter(sct_metric_of(profile, value->metric))) continue;
    double shown = value->amount;
    if (profile->choices.events == SCT_EVENT_RATES)
      shown = total->time > 0 ? shown / total->time : 0;
    struct sct_spread one = sct_spread_of(shown, rank);
    sct_spread_add(sct_reduced_counter(into, value->metric), &one);
  }
}

sct_reduced_rows sct_reduced_rows_of(const struct sct_profile *profile,
                                     const struct sct_process *process, int context) {
  sct_totals totals = sct_fold(profile, process,
                               (struct sct_fold){SCT_BY_NAME, sct_chosen_phases(profile), context});
  sct_reduced_rows rows = {0};
  struct sct_reduced_row *row = NULL;
  SCT_EACH (total, totals) {
    struct sct_reduced_row key = {.name = process->timers.at[total->sum.timer],
                                  .context = total->context,
                                  .thread = total->sum.thread};
    if (key.thread >= 0 && profile->choices.thread == SCT_REDUCED) key.thread = SCT_PARALLEL_PHASE;
    if (!row || row->name != key.name || row->context != key.context || row->thread != key.thread) {
      row = SCT_PUSH(rows);
      *row = key;
    }
    add_total(profile, row, &total->sum, process->rank);
  }
  sct_totals_free(&totals);
  return rows;
}

void sct_reduced_rows_free(sct_reduced_rows *rows) {
  SCT_EACH (row, *rows) free(row->counters.at);
  free(rows->at);
  *rows = (sct_reduced_rows){0};
}
