/* The length of the run, which a comparison opens with. */
#include "report/source.h"

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_add_row(table, -1, "length", 0);
  sct_put(table, sct_published_column, source->length);
}

const struct sct_table_type sct_length_table = {"length", "Run", SCT_ONLY_COMPARED, fill};
