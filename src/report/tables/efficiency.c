/* The tree of efficiencies for the run. */
#include "report/source.h"

static const struct sct_column value = {"efficiency", "Efficiency", SCT_AS_EFFICIENCY,
                                        .help = "Each is the product of those indented below it.",
                                        SCT_COMPARED};
static const struct sct_column meaning = {"meaning", "Time is lost when", SCT_AS_TEXT,
                                          .help = "What lowers it."};

static void add_hint(struct sct_table *table, double weight, const char *what, const char *how) {
  sct_add_paragraph(table->report, SCT_FOOTNOTE, weight,
                    sct_format("%s were not measured: %s.", what, how));
}

static void say_coverage(struct sct_table *table, const struct sct_replayed *replayed) {
  if (!replayed->windows || replayed->share >= 1) return;
  sct_add_words(table->report, SCT_FOOTNOTE,
                "Serialisation, transfer and gains are estimated from %s of the run%s.",
                sct_percent(replayed->share).text,
                replayed->stopped ? ", which is what the replay had time for"
                                  : sct_word(table->report, ", in %d windows", replayed->windows));
}

static const char *meaning_of(struct sct_table *table, const struct sct_source *source,
                              enum sct_factor factor) {
  double seconds = factor == SCT_TRANSFER ? sct_run_transfer_without_core(source->profile) : 0;
  return seconds >= SCT_NOTABLE * source->length
             ? sct_word(table->report, "data moves, or for up to %s waits for a core",
                        sct_duration(seconds).text)
             : sct_factor_names[factor].meaning;
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  const struct sct_profile *profile = source->profile;
  const struct sct_run *run = &profile->run;
  int whole = sct_main_path(profile);
  if (whole < 0) return;
  bool parallel = run->mpi || run->ranks > 1 || profile->paths.at[whole].pop_inputs.cpus > 1;
  struct sct_efficiency efficiency = sct_efficiency_of(profile, whole);
  if (isnan(efficiency.of[SCT_PARALLEL]) &&
      (parallel || run->threads > 1 || run->openmp || run->unobserved))
    add_hint(table, SCT_ALWAYS, "Efficiencies", sct_how_to_measure(profile, SCT_PARALLEL));
  if (isnan(efficiency.of[SCT_PARALLEL]) || !(parallel || source->compared)) return;
  if (whole != sct_profile_program(profile) && !source->compared)
    table->title = sct_word(table->report, "Timer '%s'", profile->paths.at[whole].name);
  SCT_EACH (node, source->factors) {
    const struct sct_factor_name *name = &sct_factor_names[node->factor];
    if (node->factor == SCT_TRANSFER && isnan(efficiency.of[SCT_TRANSFER]))
      add_hint(table,
               run->no_ideal ? SCT_ALWAYS
                             : sct_side_weight(source, efficiency.lost[SCT_MPI_COMMUNICATION]),
               "Serialisation and transfer", sct_how_to_measure(profile, SCT_TRANSFER));
    if (isnan(efficiency.of[node->factor])) continue;
    struct sct_table_row *row = sct_add_row(table, -1, name->column, SCT_ALWAYS);
    row->label = name->label;
    row->depth = node->depth;
    sct_put(table, value, efficiency.of[node->factor]);
    sct_put(table, sct_lost_column, efficiency.lost[node->factor]);
    sct_put_text(table, meaning, meaning_of(table, source, node->factor));
  }
  if (source->compared || isnan(efficiency.of[SCT_TRANSFER])) return;
  say_coverage(table, &profile->replayed);
}

const struct sct_table_type sct_efficiency_table = {"efficiency", "Whole run", 0, fill};
