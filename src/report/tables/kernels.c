/* GPU kernels. They run beside the host, so they have no place in the tree. */
#include "report/source.h"

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_code_list all = sct_code_of_kind(source, SCT_KERNEL);
  SCT_EACH (code, all) {
    struct sct_table_row *row = sct_add_code_row(table, source, code);
    if (code->detail.time.all.max < SCT_NOTABLE * source->length && row->weight < SCT_ALWAYS)
      row->weight = 0;
    sct_put_balance_of_code(table, source, code);
  }
  free(all.at);
}

const struct sct_table_type sct_kernels_table = {"kernels", "GPU kernel", 0, fill};
