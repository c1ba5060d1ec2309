/* The sections of the summary. Each prints nothing if it has nothing to say. */
#ifndef SCT_FORMATS_SUMMARY_SUMMARY_H
#define SCT_FORMATS_SUMMARY_SUMMARY_H

#include "analysis/diagnosis/groups.h"
#include "report/tree.h"
#include "formats/text/document.h"
#include "profile/view.h"

/* How many timers the call tree lists, and how many each further table does. */
enum { SCT_TIMERS_IN_TREE = 100, SCT_TIMERS_IN_TABLES = 30 };

void sct_summarise_causes(struct sct_document *document, const struct sct_profile *profile);
/* Lines under the title: memory, CPU time and binding, and the time that was not measured. */
void sct_summarise_resources(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_timers(struct sct_document *document, const struct sct_profile *profile,
                          const sct_groups *groups);
void sct_summarise_details(struct sct_document *document, const struct sct_profile *profile,
                           const sct_groups *groups);
void sct_summarise_calls(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_gpus(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_io(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_efficiency(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_counters(struct sct_document *document, const struct sct_profile *profile);
void sct_summarise_nodes(struct sct_document *document, const struct sct_profile *profile);

/* A blank line and the section; nothing if no operations were recorded. */
void sct_print_findings(const struct sct_view *view, FILE *out);

static inline void sct_styled_cell(struct sct_document *document, enum sct_style style,
                                   const char *text) {
  enum sct_style before = document->style;
  document->style = style;
  sct_document_cells(document, text, NULL);
  document->style = before;
}

static inline void sct_label_cell(struct sct_document *document,
                                  const struct sct_outline_row *row) {
  sct_styled_cell(document, row->path ? SCT_PLAIN : row->left_out ? SCT_DIM : SCT_BOLD, row->label);
}

#endif
