/* The efficiencies of each timer. */
#include "report/source.h"

/* The factors that are not split further say it all, and a comparison needs only two. */
static struct sct_column column_of(const struct sct_source *source, enum sct_factor factor,
                                   const struct sct_efficiency *whole) {
  const struct sct_factor_name *name = &sct_factor_names[factor];
  struct sct_column column = {name->column, name->heading, SCT_AS_EFFICIENCY, .help = name->label,
                              SCT_HIDDEN};
  for (size_t i = 0; i < source->factors.count; i++)
    if (source->factors.at[i].factor == factor)
      column.flags = !i || sct_is_leaf_factor(source->factors, i, whole) ? 0 : SCT_ONLY_IN_FULL;
  if (source->compared)
    column.flags =
        factor == SCT_LOAD_BALANCE || factor == SCT_COMMUNICATION ? SCT_COMPARED : SCT_HIDDEN;
  return column;
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  int whole = sct_main_path(profile);
  if (whole < 0 ||
      !(source->compared || profile->paths.at[whole].pop_inputs.cpus > 1 || profile->run.mpi))
    return;
  struct sct_efficiency of_run = sct_efficiency_of(profile, whole);
  for (int factor = 0; factor < SCT_FACTORS; factor++)
    sct_add_column(table, column_of(source, factor, &of_run));
  SCT_EACH (timer, source->timers) {
    int path = sct_path_number(source, *timer);
    if (!(*timer)->pop_inputs.cpus || sct_mixes_groups(source, *timer)) continue;
    /* It is news where the diagnosis puts a loss. The timers around only repeat that. */
    double lost = 0;
    SCT_EACH (loss, source->diagnosis->losses)
      lost += loss->path == path && path != whole ? loss->seconds : 0;
    sct_add_row(table, path, NULL, sct_side_weight(source, lost) / 4);
    struct sct_efficiency efficiency = sct_efficiency_of(profile, path);
    for (size_t factor = 0; factor < SCT_FACTORS; factor++)
      sct_put_at(table, factor, efficiency.of[factor]);
  }
}

const struct sct_table_type sct_timer_efficiency_table = {"timer_efficiency", "Efficiency by timer",
                                                          0, fill};
