/* All that a view for people shows: a title, paragraphs and tables. The report of a run, of sct
 * diff and of sct scaling are each one of these. */
#ifndef SCT_REPORT_REPORT_H
#define SCT_REPORT_REPORT_H

#include "profile/profile.h"
#include "report/table.h"

/* In the order in which they stand. */
enum sct_place {
  SCT_FACT,   /* under the title */
  SCT_CAVEAT, /* likewise, for what qualifies every figure */
  SCT_VERDICT,
  SCT_ADVICE,
  SCT_REMARK,
  SCT_FOOTNOTE, /* after the tables */
  SCT_OUTCOME,
  SCT_PLACES
};

struct sct_paragraph {
  enum sct_place place;
  const char *text;
  double weight; /* as of a row */
  int path;      /* the timer that it is about, or -1 */
  /* Unless these are 0, it stands only where that table does, or a row with that mark. */
  const struct sct_table *table;
  char mark;
};

struct sct_report {
  const struct sct_profile *timers; /* whose paths the rows name; it must outlive the report */
  const char *title;
  SCT_ARRAY(struct sct_paragraph) paragraphs;
  SCT_ARRAY(struct sct_table *) tables;
  int lines;             /* that it should fit into, unless all is asked for */
  const char *more_hint; /* how to ask for all */
  struct sct_names words;
};

enum { SCT_SCREEN_LINES = 45 };

/* Its tables point back to it, so it does not move. */
struct sct_report *sct_report_new(const struct sct_profile *timers);
void sct_report_free(struct sct_report *report);

/* A string that lives as long as the report. */
const char *sct_word(struct sct_report *report, const char *format, ...) SCT_PRINTF(2, 3);
/* The same for one that was allocated, and is then freed. */
const char *sct_keep_word(struct sct_report *report, char *text);
/* The cell that stands for `text` in a column of SCT_AS_TEXT; NAN for NULL. */
double sct_word_cell(struct sct_report *report, const char *text);
static inline void sct_put_text(struct sct_table *table, struct sct_column column,
                                const char *text) {
  sct_put(table, column, sct_word_cell(table->report, text));
}
static inline const char *sct_word_of_cell(const struct sct_report *report, double cell) {
  return isnan(cell) ? "" : report->words.texts.at[(size_t)cell];
}

/* `text` is freed. The paragraph is valid until the next is added. An empty one is not shown. */
struct sct_paragraph *sct_add_paragraph(struct sct_report *report, enum sct_place place,
                                        double weight, char *text);
/* One that the summary always has. */
struct sct_paragraph *sct_add_words(struct sct_report *report, enum sct_place place,
                                    const char *format, ...) SCT_PRINTF(3, 4);
struct sct_table *sct_add_table(struct sct_report *report, const char *key, const char *title);
/* NULL if there is none. */
const struct sct_table *sct_find_table(const struct sct_report *report, const char *key);
/* A footnote that stands only where the table does. */
void sct_add_legend(struct sct_table *table, const char *text);

/* What a view puts at the start of a row, and beside that for its timer. Each is to be freed. The
 * second is empty if the first says it all. */
char *sct_row_label(const struct sct_table *table, const struct sct_table_row *row);
char *sct_row_timer(const struct sct_table *table, const struct sct_table_row *row);
bool sct_row_needs_timer(const struct sct_table *table, const struct sct_table_row *row);

#endif
