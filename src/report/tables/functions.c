/* The functions that samples found in each timer. */
#include "analysis/efficiency/figures.h"
#include "report/source.h"

static const struct sct_column
    cpu_time =
        {"cpu_time", "CPU time", SCT_IN_SECONDS,
         .help =
             "Summed over a rank's threads. The other times are scaled down to fit into the timer.",
         SCT_ONLY_IN_FULL},
    samples = {"samples", "Samples", SCT_AS_CALLS,
               .help = "Of all ranks. A time from 100 is good to about 10%, and from 10,000 to 1%.",
               SCT_ONLY_IN_FULL};

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_code_list all = sct_code_of_kind(source, SCT_FUNCTION);
  bool unsampled = false;
  table->exhaustive = source->profile->run.sampling_interval > 0;
  SCT_EACH (code, all) {
    const struct sct_detail *function = &code->detail;
    struct sct_table_row *row = sct_add_code_row(table, source, code);
    /* A count of n samples is off by about the square root of n. */
    if (!function->rest) row->uncertainty = 1 / sqrt((double)function->calls);
    if (sct_is_unsampled_time(function)) row->marks = "?", unsampled = true;
    if (!sct_is_sampled_mpi(function)) sct_put_balance_of_code(table, source, code);
    sct_put(table, cpu_time,
            sct_spread_mean(&function->time.all) / sct_function_scale(source->profile, code->path));
    sct_put(table, samples, (double)function->calls);
  }
  free(all.at);
  sct_yield_to_stacks(table, source);
  sct_add_legend(table, "A sampled function is without its callees, and its line is the hottest.");
  if (unsampled)
    sct_add_words(table->report, SCT_FOOTNOTE,
                  "?=CPU time that no sample saw; it may belong to any function and timer.")
        ->mark = '?';
}

const struct sct_table_type sct_functions_table = {"functions", "Sampled function", SCT_IN_TREE,
                                                   fill};
