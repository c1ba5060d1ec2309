/* A table of figures, as every view for people gets it. A cell is a number, its column says what it
 * means, and a view knows no table by name. */
#ifndef SCT_REPORT_TABLE_H
#define SCT_REPORT_TABLE_H

#include "base/names.h"
#include "base/text.h"

#include <math.h>

/* web/common.js formats each of these as sct_cell_text does. */
enum sct_unit_kind {
  SCT_IN_SECONDS,
  SCT_IN_PERCENT,
  SCT_AS_EFFICIENCY, /* a fraction of which 1 is best */
  SCT_AS_IMBALANCE,  /* a fraction of which 0 is best */
  SCT_AS_CALLS,
  SCT_AS_ID, /* of a rank or a thread */
  SCT_AS_RATIO,
  SCT_AS_AMOUNT,   /* with a prefix such as k or M before its symbol */
  SCT_AS_PROGRESS, /* a throughput, of which more is better */
  SCT_AS_TEXT,     /* the number of a word: see sct_word_cell */
  SCT_IN_ROWS_UNIT,
  SCT_UNIT_KINDS
};

struct sct_unit {
  enum sct_unit_kind kind;
  const char *symbol; /* of an amount; may be NULL */
};

enum sct_column_flag {
  SCT_ONLY_IN_FULL = 1, /* the summary leaves it to --all */
  SCT_HIDDEN = 2,       /* no view shows it, but the JSON or CSV of a comparison has it */
  SCT_COMPARED = 4,     /* sct diff and sct scaling show it for each run */
  SCT_SIGNED = 8,
  /* Where several timers match one of another run, a cell is that of the longest, unless: */
  SCT_ADDS = 16,
  SCT_ADDS_IN_TURN = 32, /* within one context, as different communicators run side by side */
  SCT_TAKES_LARGEST = 64,
  /* The page draws a table that has these three as a chart too. */
  SCT_CHART_X = 128,
  SCT_CHART_Y = 256,
  SCT_CHART_IDEAL = 512,
};

struct sct_column {
  const char *key, *heading;
  enum sct_unit_kind unit;
  const char *help; /* one sentence */
  int flags;
  const char *symbol; /* of an amount; may be NULL */
};

/* The summary shows the rows of the greatest weights that fit on a screen. One of 0 is left to
 * --all. Those in between are shares of the run, lowered for what matters less than the tree. */
#define SCT_ALWAYS 1.0

enum sct_row_kind {
  SCT_PLAIN_ROW,
  SCT_REST_ROW,    /* it sums up what was too small to keep */
  SCT_HEADING_ROW, /* in the tree: a context, or a group of ranks */
  SCT_CODE_ROW,    /* in the tree: an operation, call site or function */
};

/* The rows of several runs match by their timer, parent and key. */
struct sct_table_row {
  int path;           /* its timer, or -1 */
  const char *key;    /* NULL for the row of the timer itself */
  const char *parent; /* the key of the row that it stands under in the tree, or NULL */
  const char *label;  /* NULL for the key, or else for the timer's path */
  const char *prefix; /* before its label, where it stands without its parent; may be NULL */
  const char *marks;  /* characters after its label, which a paragraph explains; may be NULL */
  enum sct_row_kind kind;
  int depth;
  bool passed_over; /* the summary has its children in its place */
  int passed_above; /* how many of its ancestors are so */
  int group;        /* the only group of ranks that has it, or -1 */
  double weight;
  /* The relative standard error of its times. A rest has that of a row that it may hide. */
  double uncertainty;
  struct sct_unit unit; /* for columns in SCT_IN_ROWS_UNIT */
  SCT_ARRAY(double) cells;
};

enum sct_table_flag {
  SCT_IN_TREE = 1,       /* its rows also stand in the tree, under their timers */
  SCT_IS_TREE = 2,       /* each row follows its parent, and weighs no more than that */
  SCT_IN_LINE = 4,       /* the summary gives its first column as a sentence */
  SCT_ONLY_COMPARED = 8, /* the report of one run says the same in another way */
};

struct sct_table {
  const char *key, *title;
  int flags;
  bool exhaustive; /* what has no row in it took no time */
  SCT_ARRAY(struct sct_column) columns;
  SCT_ARRAY(struct sct_table_row) rows;
  struct sct_report *report; /* which owns it and its strings */
  size_t last_column;        /* that got a cell; the next is likely to follow it */
};

/* The row is valid until the next is added. `key` must outlive the table, as sct_word's do. */
struct sct_table_row *sct_add_row(struct sct_table *table, int path, const char *key,
                                  double weight);
/* Finds or adds the column of that key. */
size_t sct_add_column(struct sct_table *table, struct sct_column column);
/* Both fill a cell of the last row. NAN leaves it empty, and views leave out an empty column. */
void sct_put(struct sct_table *table, struct sct_column column, double value);
void sct_put_at(struct sct_table *table, size_t column, double value);

static inline struct sct_column sct_with_flags(struct sct_column column, int flags) {
  column.flags |= flags;
  return column;
}

static inline double sct_cell(const struct sct_table_row *row, size_t column) {
  return column < row->cells.count ? row->cells.at[column] : NAN;
}

static inline struct sct_unit sct_unit_of(const struct sct_column *column,
                                          const struct sct_table_row *row) {
  return column->unit == SCT_IN_ROWS_UNIT ? row->unit
                                          : (struct sct_unit){column->unit, column->symbol};
}

/* For people, and empty for NAN. Not for SCT_AS_TEXT. */
struct sct_label sct_cell_text(struct sct_unit unit, int flags, double value);

void sct_table_free(struct sct_table *table);

#endif
