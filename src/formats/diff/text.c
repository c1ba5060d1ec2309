#include "base/text.h"
#include "analysis/efficiency/throughput.h"
#include "formats/diff/diff.h"
#include "formats/text/document.h"

#include <math.h>
#include <string.h>

enum { USUAL_ROWS = 30, USUAL_QUANTITIES = 12 };

struct page {
  struct sct_document document;
  const struct sct_diff *diff;
  size_t most_rows, left_out;
};

static struct sct_label signed_duration(double seconds) {
  struct sct_label label;
  snprintf(label.text, sizeof label.text, "%s%.30s", seconds > 0 ? "+" : "",
           sct_duration(seconds).text);
  return label;
}

static struct sct_label signed_percent(double fraction) {
  struct sct_label label = {"-"};
  if (isfinite(fraction)) snprintf(label.text, sizeof label.text, "%+.1f%%", 100 * fraction);
  return label;
}

static void describe_side(struct page *page, const char *title, const struct sct_named_run *runs,
                          size_t count) {
  if (count == 1)
    sct_document_cells(&page->document, title, runs->file, NULL);
  else {
    sct_document_cells(&page->document, title, NULL);
    sct_document_cell(&page->document, "mean of %zu runs: %s %s %s", count, runs->file,
                      count > 2 ? "to" : "and", runs[count - 1].file);
  }
}

static void write_opening(struct page *page) {
  const struct sct_diff *diff = page->diff;
  const struct sct_change *run = &diff->length;
  sct_document_paragraph(&page->document, "The run went from %s to %s (%s)%s.",
                         sct_duration(run->time[SCT_OLD].mean).text,
                         sct_duration(run->time[SCT_NEW].mean).text,
                         signed_percent(run->fraction).text,
                         isnan(run->noise)   ? ""
                         : run->within_noise ? ", which is within the noise"
                                             : ", which is a real change");
  sct_document_begin_table(&page->document, "ll");
  sct_document_cells(&page->document, "Side", "Profiles", NULL);
  describe_side(page, "old", diff->runs, diff->counts[SCT_OLD]);
  describe_side(page, "new", diff->runs + diff->counts[SCT_OLD], diff->counts[SCT_NEW]);
  sct_document_end_table(&page->document);
  sct_document_paragraph(&page->document, "Old: %s", diff->headlines[SCT_OLD]);
  sct_document_paragraph(&page->document, "New: %s", diff->headlines[SCT_NEW]);
}

static void rate_cells(struct sct_document *document, const struct sct_rate_scale *scale,
                       const struct sct_rate_change *change) {
  for (int side = 0; side < SCT_SIDES; side++) {
    const struct sct_mean *rate = &change->rate[side];
    sct_document_cells(document, sct_rate_label(scale, rate->count ? rate->mean : NAN).text, NULL);
  }
  sct_document_cells(document, signed_percent(change->fraction).text,
                     change->within_noise   ? "noise"
                     : change->fraction < 0 ? "slower"
                     : change->fraction > 0 ? "faster"
                                            : "",
                     NULL);
}

static void write_throughputs(struct page *page) {
  struct sct_document *document = &page->document;
  sct_document_begin_table(document, "lrrrl");
  sct_document_cells(document, "Throughput", "Old", "New", "%", "", NULL);
  SCT_EACH (change, page->diff->throughputs) {
    const struct sct_mean *rate = change->overall.rate, *later = change->after_first.rate;
    struct sct_rate_scale scale =
        sct_rate_scale_for(change->unit, rate[rate[SCT_OLD].count ? SCT_OLD : SCT_NEW].mean);
    sct_document_cells(document, scale.name, NULL);
    rate_cells(document, &scale, &change->overall);
    if (later[SCT_OLD].count || later[SCT_NEW].count) {
      sct_document_cells(document, "  without the first step", NULL);
      rate_cells(document, &scale, &change->after_first);
    }
    free(scale.name);
  }
  sct_document_end_table(document);
}

/* Starts a row with the timer's name, unless the table, with `*rows` so far, is full. */
static bool begin_row(struct page *page, const struct sct_change *change, size_t *rows) {
  if (++*rows > page->most_rows && !change->too_slow) {
    page->left_out++;
    return false;
  }
  char *label = sct_match_label(&page->diff->match, change->timer);
  sct_document_cells(&page->document, label, NULL);
  free(label);
  return true;
}

static const char *verdict(const struct sct_change *change) {
  if (sct_change_fails(change)) return "slower: FAILS";
  return change->within_noise ? "noise" : change->seconds > 0 ? "slower" : "faster";
}

static void write_changes(struct page *page) {
  struct sct_document *document = &page->document;
  bool repeated = page->diff->match.runs > 2;
  size_t rows = 0;
  sct_document_begin_table(document, repeated ? "lrrrrrl" : "lrrrrl");
  sct_document_cells(document, "Timer", "Old", "New", "Change", "%", NULL);
  if (repeated) sct_document_cells(document, "+/- (95%)", NULL);
  sct_document_cells(document, "", NULL);
  SCT_EACH (change, page->diff->changes) {
    if (change->seconds == 0 || !begin_row(page, change, &rows)) continue;
    sct_document_cells(document, sct_duration(change->time[SCT_OLD].mean).text,
                       sct_duration(change->time[SCT_NEW].mean).text,
                       signed_duration(change->seconds).text, signed_percent(change->fraction).text,
                       NULL);
    if (repeated) sct_document_cells(document, sct_duration(change->noise).text, NULL);
    sct_document_cells(document, verdict(change), NULL);
  }
  sct_document_end_table(document);
  if (!rows)
    sct_document_paragraph(document, page->diff->changes.count ? "No timer's time has changed."
                                                               : "No timer is on both sides.");
}

static void write_lone_timers(struct page *page, const char *title, const sct_changes *timers) {
  size_t rows = 0;
  sct_document_begin_table(&page->document, "lrr");
  sct_document_cells(&page->document, title, "Time", "Of the run", NULL);
  SCT_EACH (timer, *timers)
    if (begin_row(page, timer, &rows))
      sct_document_cells(&page->document, sct_duration(fabs(timer->seconds)).text,
                         sct_percent(timer->share).text, NULL);
  sct_document_end_table(&page->document);
}

static void write_calls(struct page *page) {
  size_t rows = 0;
  sct_document_begin_table(&page->document, "lrr");
  sct_document_cells(&page->document, "Changed call counts", "Old", "New", NULL);
  SCT_EACH (change, page->diff->changes) {
    if (!sct_calls_changed(change) || !begin_row(page, change, &rows)) continue;
    for (int side = 0; side < SCT_SIDES; side++) {
      double calls = change->calls[side].mean;
      sct_document_cell(&page->document, "%.*f", change->calls[side].squares > 0, calls);
    }
  }
  sct_document_end_table(&page->document);
}

static void side_cells(struct page *page, const char *unit, const struct sct_mean *sides) {
  for (int side = 0; side < SCT_SIDES; side++)
    sct_document_cells(&page->document,
                       sct_amount_text(unit, sides[side].count ? sides[side].mean : NAN).text,
                       NULL);
}

/* Old, New, Change, and whether that is noise. */
static void amount_cells(struct page *page, const struct sct_quantity_change *change) {
  struct sct_document *document = &page->document;
  const struct sct_quantity *what = change->what;
  side_cells(page, what->unit, change->of[SCT_AMOUNT]);
  if (what->kind == SCT_OF_FACTOR)
    sct_document_cell(document, isnan(change->change) ? "-" : "%+.1f points", 100 * change->change);
  else if (what->kind == SCT_OF_OPERATION)
    sct_document_cells(document, isnan(change->change) ? "-" : signed_duration(change->change).text,
                       NULL);
  else
    sct_document_cells(
        document, signed_percent(change->change / change->of[SCT_AMOUNT][SCT_OLD].mean).text, NULL);
  sct_document_cells(document, change->within_noise ? "noise" : "", NULL);
}

static void write_efficiencies(struct page *page) {
  sct_document_begin_table(&page->document, "lrrrl");
  sct_document_cells(&page->document, "Efficiency", "Old", "New", "Change", "", NULL);
  SCT_EACH (change, page->diff->quantity_changes) {
    const struct sct_quantity *what = change->what;
    if (what->kind != SCT_OF_FACTOR || what->timer >= 0) continue;
    sct_document_cell(&page->document, "%*s%s", 2 * what->depth, "", what->label);
    amount_cells(page, change);
  }
  sct_document_end_table(&page->document);
}

static void write_rank_metrics(struct page *page) {
  sct_document_begin_table(&page->document, "lrrrlrr");
  sct_document_cells(&page->document, "Per rank", "Old mean", "New mean", "Change", "", "Old max",
                     "New max", NULL);
  SCT_EACH (change, page->diff->quantity_changes) {
    if (change->what->kind != SCT_OF_RANK_METRIC) continue;
    sct_document_cells(&page->document, change->what->label, NULL);
    amount_cells(page, change);
    side_cells(page, change->what->unit, change->of[SCT_LARGEST_RANK]);
  }
  sct_document_end_table(&page->document);
}

static bool is_listed(const struct page *page, const struct sct_quantity_change *change) {
  const struct sct_quantity *what = change->what;
  const struct sct_mean *calls = change->of[SCT_CALL_COUNT];
  if (what->kind != SCT_OF_FACTOR)
    return change->change != 0 || calls[SCT_OLD].mean != calls[SCT_NEW].mean;
  /* The whole run has a table of its own, and the other factors follow from these two. */
  return strcmp(page->diff->match.timers.paths.at[what->timer].name, SCT_PROGRAM_TIMER) != 0 &&
         fabs(change->change) >= 0.01 &&
         (strcmp(what->key, "load_balance") == 0 || strcmp(what->key, "communication") == 0);
}

static void write_of_timers(struct page *page, const char *title, enum sct_quantity_kind kind) {
  struct sct_document *document = &page->document;
  bool operations = kind == SCT_OF_OPERATION;
  size_t rows = 0, most = page->most_rows == SIZE_MAX ? SIZE_MAX : USUAL_QUANTITIES;
  sct_document_begin_table(document, operations ? "llrrrlrr" : "llrrrl");
  sct_document_cells(document, title, "Timer", "Old", "New", "Change", "", NULL);
  if (operations) sct_document_cells(document, "Old calls", "New calls", NULL);
  SCT_EACH (change, page->diff->quantity_changes) {
    const struct sct_quantity *what = change->what;
    if (what->kind != kind || what->timer < 0 || !is_listed(page, change)) continue;
    if (++rows > most) {
      page->left_out++;
      continue;
    }
    char *timer = sct_match_label(&page->diff->match, what->timer);
    sct_document_cells(document, what->label, timer, NULL);
    free(timer);
    amount_cells(page, change);
    if (operations) side_cells(page, "", change->of[SCT_CALL_COUNT]);
  }
  sct_document_end_table(document);
}

static void write_code_change(struct page *page, const struct sct_code_change *change) {
  struct sct_document *document = &page->document;
  char *timer = sct_match_label(&page->diff->match, change->what->timer);
  sct_document_cells(document, change->what->label, timer, NULL);
  free(timer);
  side_cells(page, "s", change->mean);
  sct_document_cells(document, signed_duration(change->seconds).text,
                     change->within_noise  ? "noise"
                     : change->seconds > 0 ? "slower"
                                           : "faster",
                     NULL);
}

static void write_code(struct page *page, int kind) {
  struct sct_document *document = &page->document;
  size_t rows = 0, most = page->most_rows == SIZE_MAX ? SIZE_MAX : USUAL_QUANTITIES;
  sct_document_begin_table(document, "llrrrl");
  sct_document_cell(document, "%s, per rank", sct_detail_words[kind].title);
  sct_document_cells(document, "Timer", "Old", "New", "Change", "", NULL);
  /* Real changes come first, so that the noise of long functions does not crowd them out. */
  for (int noise = 0; noise <= 1; noise++)
    SCT_EACH (change, page->diff->code_changes) {
      if (change->what->kind != kind || change->seconds == 0 || change->within_noise != noise)
        continue;
      if (++rows > most)
        page->left_out++;
      else
        write_code_change(page, change);
    }
  sct_document_end_table(document);
}

static void write_differences(struct page *page, const char *title, bool of_run) {
  sct_document_begin_table(&page->document, "lll");
  sct_document_cells(&page->document, title, "Old", "New", NULL);
  SCT_EACH (difference, page->diff->differences) {
    if (difference->of_run != of_run) continue;
    sct_document_cells(&page->document, difference->key, NULL);
    for (int side = 0; side < SCT_SIDES; side++)
      sct_document_cells(&page->document,
                         difference->values[side] ? difference->values[side] : "(not set)", NULL);
  }
  sct_document_end_table(&page->document);
}

static void write_gate(struct page *page) {
  const struct sct_diff *diff = page->diff;
  double allowed = 100 * diff->limits.fail_above, share = 100 * diff->limits.min_share;
  size_t doubtful = 0;
  SCT_EACH (change, diff->changes) doubtful += change->too_slow && change->within_noise;
  if (diff->failures)
    sct_document_paragraph(&page->document,
                           "Failed: %zu timer%s above %g%% of the run slowed by more than %g%%.",
                           diff->failures, diff->failures == 1 ? "" : "s", share, allowed);
  else
    sct_document_paragraph(
        &page->document, "Passed: no timer above %g%% of the run slowed by more than %g%%%s.",
        share, allowed, doubtful ? ", except within the noise; more runs would tell" : "");
}

void sct_write_diff_text(const struct sct_diff *diff, FILE *out, bool markdown, bool all) {
  struct page page = {{.out = out, .markdown = markdown}, diff, all ? SIZE_MAX : USUAL_ROWS, 0};
  write_opening(&page);
  write_throughputs(&page);
  write_efficiencies(&page);
  write_changes(&page);
  write_lone_timers(&page, "Timers added", &diff->added);
  write_lone_timers(&page, "Timers removed", &diff->removed);
  write_calls(&page);
  write_of_timers(&page, "Efficiency of timers", SCT_OF_FACTOR);
  write_of_timers(&page, "Operation, per rank", SCT_OF_OPERATION);
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) write_code(&page, kind);
  write_of_timers(&page, "Metric", SCT_OF_TIMER_METRIC);
  write_rank_metrics(&page);
  write_differences(&page, "Attributes that differ", false);
  write_differences(&page, "The runs differ in", true);
  if (page.left_out)
    sct_document_paragraph(&page.document, "Smaller entries left out: %zu. --all shows them.",
                           page.left_out);
  SCT_EACH (note, diff->notes) sct_document_paragraph(&page.document, "Note: %s", *note);
  if (!isnan(diff->limits.fail_above)) write_gate(&page);
}
