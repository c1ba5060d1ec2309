/* The MPI and OpenSHMEM functions that each timer called. */
#include "report/source.h"

#include <string.h>

static int order_longest(const void *left, const void *right) {
  const struct sct_code_of_timer *a = left, *b = right;
  int order = SCT_ORDER(b->detail.time.all.sum, a->detail.time.all.sum);
  return order ? order : strcmp(a->detail.code.name, b->detail.code.name);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  sct_code_list all = {0};
  SCT_EACH (path, source->timers)
    SCT_EACH (operation, (*path)->operations)
      *SCT_PUSH(all) = (struct sct_code_of_timer){*path,
                                                  {.kind = SCT_CALL_SITE,
                                                   .code.name = operation->name,
                                                   .calls = operation->calls,
                                                   .bytes = operation->bytes,
                                                   .time = {operation->time, operation->most}}};
  SCT_SORT(all, order_longest);
  SCT_EACH (code, all) {
    const struct sct_detail *operation = &code->detail;
    struct sct_table_row *row = sct_add_code_row(table, source, code);
    row->label = sct_word(table->report, "[%s]", row->key);
    sct_put(table, sct_size_column,
            operation->bytes > 0 ? ceil(operation->bytes / (double)operation->calls) : NAN);
    sct_put(table, sct_published_bytes_column, operation->bytes);
  }
  free(all.at);
  sct_yield_to_stacks(table, source);
}

const struct sct_table_type sct_operations_table = {"operations", "Operation", SCT_IN_TREE, fill};
