/* The places from which each operation was called. */
#include "report/source.h"

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_code_list all = sct_code_of_kind(source, SCT_CALL_SITE);
  SCT_EACH (code, all) {
    const struct sct_detail *site = &code->detail;
    struct sct_table_row *row = sct_add_code_row(table, source, code);
    row->parent = row->prefix = site->operation;
    row->label = sct_word(table->report, "from %s", row->label);
    row->weight /= 2;
    sct_put(table, sct_size_column,
            site->bytes > 0 ? ceil(site->bytes / (double)site->calls) : NAN);
  }
  free(all.at);
  sct_yield_to_stacks(table, source);
}

const struct sct_table_type sct_sites_table = {"sites", "Call site", SCT_IN_TREE, fill};
