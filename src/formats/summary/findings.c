#include "formats/summary/findings.h"

#include "analysis/diagnosis/findings.h"
#include "base/text.h"

enum { WIDTH = 100, SHOWN = 5 };

static const char *const method_names[] = {
    [SCT_BY_RANKS] = "ranks", [SCT_BY_BASELINE] = "baseline"};
static const char *const cause_names[] = {
    [SCT_CAUSE_WAITING] = "waiting", [SCT_CAUSE_SMALL_MESSAGES] = "small messages"};

static void print_paragraph(FILE *out, int indent, char *text) {
  sct_text_wrap(out, text, indent, WIDTH);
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

static void json_ranks(struct sct_json *json, const char *key, const struct sct_rank_list *ranks) {
  sct_json_open(json, key, '[');
  for (int i = 0; i < ranks->count; i++) sct_json_integer(json, NULL, ranks->at[i]);
  sct_json_close(json, ']');
}

static void json_finding(struct sct_json *json, const struct sct_profile *profile,
                         const struct sct_finding *finding) {
  const struct sct_path *path = &profile->paths.at[finding->path];
  int *chain = sct_path_chain(profile, finding->path);
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "context", profile->contexts.at[path->context].name);
  sct_json_open(json, "path", '[');
  for (int i = 0; i <= path->depth; i++)
    sct_json_string(json, NULL, profile->paths.at[chain[i]].name);
  sct_json_close(json, ']');
  sct_json_string(json, "operation", finding->operation->name);
  sct_json_number(json, "excess", finding->excess);
  sct_json_number(json, "share", finding->share);
  sct_json_string(json, "cause", cause_names[finding->cause]);
  sct_json_string(json, "method", method_names[finding->method]);
  json_ranks(json, "waiting_ranks", &finding->waiting);
  json_ranks(json, "awaited_ranks", &finding->awaited);
  sct_json_string(json, "text", finding->text);
  sct_json_close(json, '}');
  free(chain);
}

void sct_json_findings(const struct sct_view *view, struct sct_json *json) {
  struct sct_findings findings = sct_find(view->profile, view->baseline);
  sct_json_open(json, "findings", '[');
  SCT_EACH (finding, findings.list) json_finding(json, view->profile, finding);
  sct_json_close(json, ']');
  sct_json_string(json, "findings_method", findings.judged ? method_names[findings.method] : NULL);
  sct_json_open(json, "findings_warnings", '[');
  SCT_EACH (warning, findings.warnings) sct_json_string(json, NULL, *warning);
  sct_json_close(json, ']');
  sct_findings_free(&findings);
}
