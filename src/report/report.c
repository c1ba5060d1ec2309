#include "report/report.h"

#include "profile/select.h"

#include <stdarg.h>
#include <string.h>

struct sct_report *sct_report_new(const struct sct_profile *timers) {
  struct sct_report *report = sct_alloc(1, sizeof *report);
  *report = (struct sct_report){
      .timers = timers, .lines = SCT_SCREEN_LINES, .more_hint = "--all shows every row and table."};
  return report;
}

void sct_report_free(struct sct_report *report) {
  SCT_EACH (table, report->tables) sct_table_free(*table);
  free((void *)report->tables.at);
  free(report->paragraphs.at);
  sct_names_free(&report->words);
  free(report);
}

const char *sct_keep_word(struct sct_report *report, char *text) {
  int number = sct_names_add(&report->words, text);
  free(text);
  return report->words.texts.at[number];
}

const char *sct_word(struct sct_report *report, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sct_format_list(format, arguments);
  va_end(arguments);
  return sct_keep_word(report, text);
}

double sct_word_cell(struct sct_report *report, const char *text) {
  return text && *text ? (double)sct_names_add(&report->words, text) : NAN;
}

struct sct_paragraph *sct_add_paragraph(struct sct_report *report, enum sct_place place,
                                        double weight, char *text) {
  struct sct_paragraph *paragraph = SCT_PUSH(report->paragraphs);
  *paragraph = (struct sct_paragraph){place, sct_keep_word(report, text), weight, .path = -1};
  return paragraph;
}

struct sct_paragraph *sct_add_words(struct sct_report *report, enum sct_place place,
                                    const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sct_format_list(format, arguments);
  va_end(arguments);
  return sct_add_paragraph(report, place, SCT_ALWAYS, text);
}

struct sct_table *sct_add_table(struct sct_report *report, const char *key, const char *title) {
  struct sct_table *table = sct_alloc(1, sizeof *table);
  *table = (struct sct_table){.key = key, .title = title, .report = report};
  return *SCT_PUSH(report->tables) = table;
}

const struct sct_table *sct_find_table(const struct sct_report *report, const char *key) {
  SCT_EACH (table, report->tables)
    if (strcmp((*table)->key, key) == 0) return *table;
  return NULL;
}

void sct_add_legend(struct sct_table *table, const char *text) {
  sct_add_words(table->report, SCT_FOOTNOTE, "%s", text)->table = table;
}

char *sct_row_label(const struct sct_table *table, const struct sct_table_row *row) {
  const char *own = row->label ? row->label : row->key;
  if (!own) return sct_path_label(table->report->timers, row->path, SCT_NAMES_IN_LABEL);
  return row->prefix && !(table->flags & SCT_IS_TREE) ? sct_format("%s %s", row->prefix, own)
                                                      : sct_copy(own);
}

bool sct_row_needs_timer(const struct sct_table *table, const struct sct_table_row *row) {
  return row->path >= 0 && (row->label || row->key) && !(table->flags & SCT_IS_TREE) &&
         !sct_is_program(&table->report->timers->paths.at[row->path]);
}

char *sct_row_timer(const struct sct_table *table, const struct sct_table_row *row) {
  return sct_row_needs_timer(table, row)
             ? sct_path_label(table->report->timers, row->path, SCT_NAMES_IN_LABEL)
             : sct_copy("");
}
