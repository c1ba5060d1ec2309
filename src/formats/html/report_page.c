/* The page of one run: its report, and for each timer what no table holds, its maps and plots. */
#include "formats/html/page.h"
#include "formats/table.h"
#include "report/of_run.h"

static void print_timers(struct sct_json *json, const struct sct_heat *heat) {
  const struct sct_profile *profile = heat->profile;
  bool *plotted = sct_plotted_paths(profile);
  double origin = sct_run_origin(profile);
  SCT_JSON_EACH(json, "timers", path, profile->paths) {
    int number = (int)(path - profile->paths.at);
    sct_json_string(json, "name", path->name);
    sct_json_integer(json, "context", path->context);
    sct_json_integer(json, "parent", path->parent);
    if (sct_is_mostly_waiting(path)) sct_json_boolean(json, "waiting", true);
    sct_page_history(json, profile, path, origin, plotted[number]);
    sct_heat_print(heat, number, json);
  }
  free(plotted);
}

static void print_run(struct sct_json *json, const struct sct_heat *heat) {
  const struct sct_profile *profile = heat->profile;
  sct_json_open(json, "run", '{');
  sct_json_integer(json, "ranks", profile->run.ranks);
  sct_json_integer(json, "program", sct_profile_program(profile));
  sct_json_boolean(json, "narrowed", profile->run.narrowed);
  sct_json_boolean(json, "overlapping", sct_lacks_nesting(profile));
  SCT_JSON_EACH(json, "contexts", context, profile->contexts) {
    sct_json_string(json, "name", context->name);
    sct_json_integer(json, "group", context->group);
  }
  sct_json_open(json, "hosts", '[');
  for (int rank = 0; heat->hosts && rank < profile->run.ranks; rank++)
    sct_json_string(json, NULL, heat->hosts[rank]);
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}

bool sct_write_html(const struct sct_view *view, FILE *out) {
  struct sct_heat heat;
  bool good = sct_heat_gather(&heat, view);
  if (good) {
    struct sct_report *report = sct_report_of_run(view->profile, view->baseline);
    struct sct_json json = sct_page_begin(report, out);
    sct_report_free(report);
    print_run(&json, &heat);
    print_timers(&json, &heat);
    sct_page_traffic(&json, view->profile);
    sct_page_timeline(&json, view->profile);
    sct_page_end(&json);
  }
  sct_heat_free(&heat);
  return good;
}
