/* What the tables of operations, call sites, functions, regions and kernels share. */
#ifndef SCT_REPORT_CODE_ROWS_H
#define SCT_REPORT_CODE_ROWS_H

#include "report/source.h"

/* Of a detail or an operation of a timer. */
struct sct_code_of_timer {
  const struct sct_path *path;
  struct sct_detail detail;
};
typedef SCT_ARRAY(struct sct_code_of_timer) sct_code_list;

/* Those of all timers, the longest first. Functions are scaled as sct_functions_of has it. Free
 * `at`. */
sct_code_list sct_code_of_kind(const struct sct_source *source, enum sct_detail_kind kind);

/* Adds a row with its times and calls, and with the weight of a row in the tree. */
struct sct_table_row *sct_add_code_row(struct sct_table *table, const struct sct_source *source,
                                       const struct sct_code_of_timer *code);

/* Imbal. and Slowest, for code whose time is work. */
void sct_put_balance_of_code(struct sct_table *table, const struct sct_source *source,
                             const struct sct_code_of_timer *code);

#endif
