/* The operations that lost time, in words. */
#include "analysis/diagnosis/findings.h"
#include "base/text.h"
#include "report/report.h"

enum { SHOWN = 5 };

static void print_paragraph(FILE *out, int indent, char *text) {
  sct_text_wrap(out, text, indent, SCT_PAGE_WIDTH);
  free(text);
}

void sct_print_findings(const struct sct_view *view, FILE *out) {
  struct sct_findings findings = sct_find(view->profile, view->baseline);
  if (findings.judged) {
    size_t count = findings.list.count;
    fputc('\n', out);
    print_paragraph(out, 0,
                    sct_format("Findings%s %s", count ? ":" : ": none.", findings.method_text));
    for (size_t i = 0; i < count && i < SHOWN; i++)
      print_paragraph(out, 2, sct_format("%zu. %s", i + 1, findings.list.at[i].text));
    if (count > SHOWN) fprintf(out, "  JSON and HTML have %zu more.\n", count - SHOWN);
    SCT_EACH (warning, findings.warnings)
      print_paragraph(out, 2, sct_format("Warning: %s", *warning));
  }
  sct_findings_free(&findings);
}
