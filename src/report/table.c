#include "report/table.h"

#include <string.h>

struct sct_table_row *sct_add_row(struct sct_table *table, int path, const char *key,
                                  double weight) {
  struct sct_table_row *row = SCT_PUSH(table->rows);
  *row = (struct sct_table_row){
      .path = path, .key = key, .group = -1, .weight = weight > 0 ? weight : 0};
  return row;
}

size_t sct_add_column(struct sct_table *table, struct sct_column column) {
  size_t count = table->columns.count;
  for (size_t step = 1; step <= count; step++) {
    size_t index = (table->last_column + step) % count;
    if (strcmp(table->columns.at[index].key, column.key) == 0) return table->last_column = index;
  }
  *SCT_PUSH(table->columns) = column;
  return table->last_column = count;
}

void sct_put_at(struct sct_table *table, size_t column, double value) {
  struct sct_table_row *row = &table->rows.at[table->rows.count - 1];
  if (!isfinite(value)) return;
  while (row->cells.count <= column) *SCT_PUSH(row->cells) = NAN;
  row->cells.at[column] = value;
}

void sct_put(struct sct_table *table, struct sct_column column, double value) {
  sct_put_at(table, sct_add_column(table, column), value);
}

static struct sct_label printed(const char *format, double value) {
  struct sct_label label;
  snprintf(label.text, sizeof label.text, format, value);
  return label;
}

static struct sct_label unsigned_text(struct sct_unit unit, int flags, double value) {
  switch (unit.kind) {
  case SCT_IN_SECONDS:
    return sct_duration(value);
  case SCT_IN_PERCENT:
    return sct_percent(value);
  case SCT_AS_EFFICIENCY:
    return flags & SCT_SIGNED ? printed("%.1f points", 100 * value) : sct_percent(value);
  case SCT_AS_IMBALANCE:
    return value < 99 ? printed("%.0f%%", 100 * value) : printed("%.0fx", value);
  case SCT_AS_CALLS:
    return sct_calls_text(value);
  case SCT_AS_ID:
    return printed("%.0f", value);
  case SCT_AS_RATIO:
    return printed("%.2f", value);
  case SCT_AS_PROGRESS:
    return sct_rate_text(value);
  default:
    return sct_quantity(value, unit.symbol ? unit.symbol : "");
  }
}

struct sct_label sct_cell_text(struct sct_unit unit, int flags, double value) {
  struct sct_label label = {""};
  if (!isnan(value))
    snprintf(label.text, sizeof label.text, "%s%.38s",
             value < 0                         ? "-"
             : value > 0 && flags & SCT_SIGNED ? "+"
                                               : "",
             unsigned_text(unit, flags, fabs(value)).text);
  return label;
}

void sct_table_free(struct sct_table *table) {
  SCT_EACH (row, table->rows) free(row->cells.at);
  free(table->rows.at);
  free(table->columns.at);
  free(table);
}
