/* The operations that lost time, for scripts. Readers work them out again. */
#include "analysis/diagnosis/findings.h"
#include "formats/json/write_parts.h"

static const char *const method_names[] = {
    [SCT_BY_RANKS] = "ranks", [SCT_BY_BASELINE] = "baseline"};
static const char *const cause_names[] = {
    [SCT_CAUSE_WAITING] = "waiting", [SCT_CAUSE_SMALL_MESSAGES] = "small messages"};

static void write_ranks(struct sct_json *json, const char *key, const struct sct_rank_list *ranks) {
  sct_json_open(json, key, '[');
  for (int i = 0; i < ranks->count; i++) sct_json_integer(json, NULL, ranks->at[i]);
  sct_json_close(json, ']');
}

static void write_finding(struct sct_json *json, const struct sct_profile *profile,
                          const struct sct_finding *finding) {
  sct_json_open(json, NULL, '{');
  sct_json_path(json, profile, finding->path);
  sct_json_string(json, "operation", finding->operation->name);
  sct_json_number(json, "excess", finding->excess);
  sct_json_number(json, "share", finding->share);
  sct_json_string(json, "cause", cause_names[finding->cause]);
  sct_json_string(json, "method", method_names[finding->method]);
  write_ranks(json, "waiting_ranks", &finding->waiting);
  write_ranks(json, "awaited_ranks", &finding->awaited);
  sct_json_string(json, "text", finding->text);
  sct_json_close(json, '}');
}

void sct_json_findings(struct sct_json *json, const struct sct_view *view) {
  struct sct_findings findings = sct_find(view->profile, view->baseline);
  sct_json_open(json, "findings", '[');
  SCT_EACH (finding, findings.list) write_finding(json, view->profile, finding);
  sct_json_close(json, ']');
  sct_json_string(json, "findings_method", findings.judged ? method_names[findings.method] : NULL);
  sct_json_open(json, "findings_warnings", '[');
  SCT_EACH (warning, findings.warnings) sct_json_string(json, NULL, *warning);
  sct_json_close(json, ']');
  sct_findings_free(&findings);
}
