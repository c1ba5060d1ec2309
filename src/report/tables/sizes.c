/* The calls of each operation by their size, where they have several. */
#include "report/source.h"

static const struct sct_column calls = {"all_calls", "All calls", SCT_AS_CALLS,
                                        .help = "Of all ranks together."};

/* Bins are by size and then by the number of peers, which is of no interest here. */
static void add_sizes(struct sct_table *table, const struct sct_source *source, int path,
                      const struct sct_operation *operation) {
  struct sct_bin sum = {0};
  SCT_EACH (bin, operation->bins) {
    sct_bin_add(&sum, bin);
    if (bin + 1 < operation->bins.at + operation->bins.count &&
        bin[1].size_class == bin->size_class)
      continue;
    struct sct_table_row *row = sct_add_row(
        table, path,
        sct_word(table->report, "up to %s B", sct_grouped(sct_class_limit(bin->size_class)).text),
        0);
    row->parent = row->prefix = operation->name;
    sct_put(table, sct_share_column, sum.time / source->ranks / source->length);
    sct_put(table, calls, (double)sum.calls);
    sum = (struct sct_bin){0};
  }
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_EACH (path, source->timers)
    SCT_EACH (operation, (*path)->operations)
      if (operation->bins.count && operation->bins.at->size_class !=
                                       operation->bins.at[operation->bins.count - 1].size_class)
        add_sizes(table, source, sct_path_number(source, *path), operation);
}

const struct sct_table_type sct_sizes_table = {"sizes", "Message sizes", 0, fill};
