/* OpenMP regions. They hold functions and timers, so they have no place in the tree. */
#include "report/source.h"

static const struct sct_column efficiency = {"efficiency", "Efficiency", SCT_AS_EFFICIENCY,
                                             .help =
                                                 "The share of its threads' time that is useful."};
static const struct sct_column balance = {"balance", "Balance", SCT_AS_EFFICIENCY,
                                          .help = "What waiting at barriers leaves of their time."};
static const struct sct_column overhead = {"overhead", "Overhead", SCT_AS_EFFICIENCY,
                                           .help = "What the OpenMP runtime leaves of their time.",
                                           SCT_ONLY_IN_FULL};

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_code_list all = sct_code_of_kind(source, SCT_OPENMP_REGION);
  SCT_EACH (code, all) {
    const struct sct_detail *region = &code->detail;
    struct sct_efficiency factors = sct_efficiency_of_region(region);
    bool threaded = region->pop_inputs.cpus > region->time.all.count,
         sampled = source->profile->run.sampling_interval > 0;
    /* With samples, the tree already tells where the time is. */
    sct_add_code_row(table, source, code)->weight =
        sct_side_weight(source, !sampled   ? region->time.all.max
                                : threaded ? factors.lost[SCT_OPENMP_PARALLEL]
                                           : 0);
    if (!threaded) continue;
    sct_put(table, efficiency, factors.of[SCT_OPENMP_PARALLEL]);
    sct_put(table, balance, factors.of[SCT_OPENMP_LOAD_BALANCE]);
    sct_put(table, overhead, factors.of[SCT_OPENMP_OVERHEAD]);
  }
  free(all.at);
}

const struct sct_table_type sct_regions_table = {"regions", "OpenMP region", 0, fill};
