#include "report/of_run.h"

#include "analysis/efficiency/throughput.h"

#include <string.h>

enum { FINDINGS_IN_SUMMARY = 3 };

struct sct_report *sct_tables_of(const struct sct_source *source) {
  struct sct_report *report = sct_report_new(source->profile);
  for (const struct sct_table_type *const *type = sct_table_types; *type; type++) {
    struct sct_table *table = sct_add_table(report, (*type)->key, (*type)->title);
    table->flags = (*type)->flags;
    (*type)->fill(table, source);
  }
  return report;
}

/* The first table that is in the tree is that of the timers, and the tree takes its place. The rows
 * of the others then repeat the tree, with more columns, so they are left to --all. */
static void plant_tree(struct sct_report *report, const struct sct_source *source) {
  size_t trunk = 0;
  while (!(sct_table_types[trunk]->flags & SCT_IN_TREE)) trunk++;
  struct sct_table *tree = sct_add_table(report, "tree", sct_table_types[trunk]->title);
  sct_fill_tree(tree, source, sct_table_types[trunk]);
  SCT_EACH (table, report->tables)
    SCT_EACH (row, (*table)->rows)
      if ((*table)->flags & SCT_IN_TREE) row->weight = 0;
  report->tables.at[report->tables.count - 1] = report->tables.at[trunk];
  report->tables.at[trunk] = tree;
  if (source->has_stacks)
    sct_add_legend(
        tree, "Functions include their callees. A line is the hottest, or the call of a library.");
  if (source->several_ranks) sct_add_legend(tree, "Shares are of the mean rank.");
}

static bool advice_is_new(const struct sct_diagnosis *diagnosis, const struct sct_loss *loss) {
  for (const struct sct_loss *earlier = diagnosis->losses.at; earlier < loss; earlier++)
    if (strcmp(earlier->advice, loss->advice) == 0) return false;
  return true;
}

static void add_verdict(struct sct_report *report, const struct sct_source *source) {
  const struct sct_diagnosis *diagnosis = source->diagnosis;
  const struct sct_verdict *verdict = &diagnosis->verdict;
  sct_add_words(report, SCT_VERDICT, "%s", verdict->text)->path =
      verdict->loss                   ? verdict->loss->path
      : source->profile->run.narrowed ? -1
                                      : diagnosis->work.path;
  if (verdict->advice) sct_add_words(report, SCT_ADVICE, "%s", verdict->advice);
  SCT_EACH (loss, diagnosis->losses) {
    if (loss == verdict->loss) continue;
    double share = fmin(loss->seconds / source->length, 1);
    if (loss == diagnosis->losses.at) {
      /* The verdict has told of it, after the work. */
      sct_add_paragraph(report, SCT_ADVICE, share, sct_format("On that loss: %s", loss->advice))
          ->path = loss->path;
      continue;
    }
    char *text = advice_is_new(diagnosis, loss) ? sct_format("%s %s", loss->text, loss->advice)
                                                : sct_copy(loss->text);
    /* A small loss says enough with its row in the table. */
    sct_add_paragraph(report, SCT_REMARK, share >= SCT_LEADING_SHARE ? share : share / 4, text)
        ->path = loss->path;
  }
}

/* Without a baseline they would only repeat the diagnosis, from the side of those who wait. */
static void add_findings(struct sct_report *report, const struct sct_findings *findings) {
  if (!findings->judged) return;
  sct_add_words(report, SCT_REMARK, "Findings%s %s", findings->list.count ? ":" : ": none.",
                findings->method_text);
  SCT_EACH (finding, findings->list) {
    size_t number = (size_t)(finding - findings->list.at) + 1;
    sct_add_paragraph(report, SCT_REMARK, number <= FINDINGS_IN_SUMMARY ? SCT_ALWAYS : 0,
                      sct_format("%zu. %s", number, finding->remark))
        ->path = finding->path;
  }
  SCT_EACH (warning, findings->warnings) sct_add_words(report, SCT_REMARK, "Warning: %s", *warning);
}

struct sct_report *sct_report_of_run(const struct sct_profile *profile,
                                     const struct sct_baseline *baseline) {
  struct sct_diagnosis diagnosis = sct_diagnose(profile, baseline);
  struct sct_source source = sct_source_of(profile, &diagnosis);
  struct sct_report *report = sct_tables_of(&source);
  report->title = sct_keep_word(report, sct_title_of(profile, &diagnosis.groups));
  report->more_hint = "--all, or SCT_SUMMARY_ALL=1, shows the rest.";
  /* Each group has a tree. */
  if (diagnosis.groups.count > 1) report->lines += SCT_SCREEN_LINES / 2;
  plant_tree(report, &source);
  sct_add_facts(report, profile);
  sct_add_caveats(report, profile);
  add_verdict(report, &source);
  SCT_EACH (throughput, profile->throughputs)
    sct_add_words(report, SCT_REMARK, "Throughput: %s.",
                  sct_keep_word(report, sct_throughput_text(throughput)));
  if (baseline) add_findings(report, &diagnosis.findings);
  char *hint = sct_names_hint(profile);
  if (hint) sct_add_paragraph(report, SCT_FOOTNOTE, SCT_ALWAYS, hint);
  free((void *)source.timers.at);
  sct_diagnosis_free(&diagnosis);
  return report;
}
