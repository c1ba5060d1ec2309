/* The verdict, what to try, and the further causes of lost time. */
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/verdict.h"
#include "report/report.h"

#include <string.h>

enum { MOST_CAUSES = 5, INDENT = 2 };

static bool advice_is_new(const sct_diagnosis *diagnosis, size_t index) {
  const char *advice = diagnosis->at[index].advice;
  for (size_t i = 0; advice && i < index; i++)
    if (diagnosis->at[i].advice && strcmp(diagnosis->at[i].advice, advice) == 0) return false;
  return advice;
}

void sct_summarise_causes(struct sct_document *document, const struct sct_profile *profile) {
  char *verdict = sct_verdict(profile);
  sct_document_styled(document, SCT_BOLD, verdict);
  free(verdict);
  sct_diagnosis diagnosis = sct_diagnose(profile);
  if (diagnosis.count && advice_is_new(&diagnosis, 0))
    sct_text_wrap(document->out, diagnosis.at->advice, 0, SCT_PAGE_WIDTH);
  if (diagnosis.count > 1) fputs("\nFurther causes:\n", document->out);
  for (size_t i = 1; i < diagnosis.count && i < MOST_CAUSES; i++) {
    char *text = sct_format("%zu. %s %s", i + 1, diagnosis.at[i].text,
                            advice_is_new(&diagnosis, i) ? diagnosis.at[i].advice : "");
    sct_text_wrap(document->out, text, INDENT, SCT_PAGE_WIDTH);
    free(text);
  }
  if (diagnosis.count > MOST_CAUSES)
    fprintf(document->out, "%*sJSON has %zu more.\n", INDENT, "", diagnosis.count - MOST_CAUSES);
  sct_diagnosis_free(&diagnosis);
}
