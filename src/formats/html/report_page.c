/* The data of the report page. web/types.js describes them. */
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/diagnosis/findings.h"
#include "analysis/diagnosis/groups.h"
#include "analysis/diagnosis/verdict.h"
#include "analysis/efficiency/derived.h"
#include "analysis/efficiency/devices.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/efficiency/throughput.h"
#include "formats/html/heat.h"
#include "formats/html/histories.h"
#include "formats/html/page.h"
#include "formats/text/caveats.h"
#include "formats/writers.h"

#include <math.h>

struct page {
  struct sct_json json;
  const struct sct_profile *profile;
  struct sct_heat heat;
  double length;
  int *order;    /* the paths as the page lists them */
  int *position; /* of each path in that list */
  bool *plotted; /* by path, whether its history gets plots */
};

static void print_pair(struct sct_json *json, const char *label, const char *text) {
  if (!text) return;
  sct_json_open(json, NULL, '[');
  sct_json_string(json, NULL, label);
  sct_json_string(json, NULL, text);
  sct_json_close(json, ']');
}

static void print_rank_metrics(struct sct_json *json, const struct sct_profile *profile) {
  SCT_EACH (own, profile->per_rank) {
    const struct sct_metric *metric = sct_metric_of(profile, own->metric);
    if (!own->ranks.count) continue;
    char *text = sct_copy(sct_metric_text(metric, own->ranks.max).text);
    if (own->ranks.count > 1)
      sct_append(&text, " on rank %d; the mean is %s", own->ranks.max_rank,
                 sct_metric_text(metric, sct_spread_mean(&own->ranks)).text);
    print_pair(json, metric->label, text);
    free(text);
  }
}

static void print_fullest_node(struct sct_json *json, const struct sct_profile *profile) {
  const char *name = NULL;
  double most = 0;
  SCT_EACH (host, profile->hosts)
    SCT_EACH (own, host->per_rank)
      if (own->metric == SCT_PEAK_MEMORY && own->ranks.sum > most)
        most = own->ranks.sum, name = host->name;
  if (!name || profile->run.ranks == 1) return;
  char *text =
      sct_format("%s on %s, as the sum of its ranks' peaks", sct_quantity(most, "B").text, name);
  print_pair(json, "Fullest node", text);
  free(text);
}

static void print_run(struct sct_json *json, const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  sct_json_string(json, "program", run->program);
  sct_json_integer(json, "ranks", run->ranks);
  sct_json_integer(json, "threads", run->threads);
  sct_json_integer(json, "hostCount", (int64_t)profile->hosts.count);
  sct_page_number(json, "length", sct_run_length(profile));
  sct_json_boolean(json, "complete", run->complete);
  sct_json_boolean(json, "nested", profile->choices.nested);
  sct_json_open(json, "facts", '[');
  print_pair(json, "Command", run->command ? run->command : run->program);
  print_pair(json, "Job", run->job);
  if (run->started > 0) print_pair(json, "Started", sct_local_time(run->started).text);
  if (run->elapsed > 0) print_pair(json, "Elapsed", sct_duration(run->elapsed).text);
  print_rank_metrics(json, profile);
  print_fullest_node(json, profile);
  print_pair(json, "Processor", run->processor);
  print_pair(json, "MPI library", run->mpi_library);
  print_pair(json, "Clock", run->clock);
  if (run->pair_cost > 0)
    print_pair(json, "Cost of a start and stop", sct_duration(run->pair_cost).text);
  sct_json_close(json, ']');
}

static void print_throughputs(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "throughputs", '[');
  SCT_EACH (throughput, profile->throughputs) {
    char *text = sct_throughput_text(throughput);
    sct_json_string(json, NULL, text);
    free(text);
  }
  sct_json_close(json, ']');
}

static void print_attributes(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "attributes", '[');
  SCT_EACH (attribute, profile->attributes) {
    char *text = sct_attribute_text(attribute);
    print_pair(json, attribute->key, text);
    free(text);
  }
  sct_json_close(json, ']');
}

static void print_notes(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "notes", '[');
  SCT_EACH (note, profile->notes) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "text", note->text);
    sct_json_integer(json, "ranks", note->ranks);
    sct_json_integer(json, "firstRank", note->first_rank);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_caveats(struct sct_json *json, const struct sct_profile *profile) {
  char *unmeasured = sct_unmeasured_text(profile), *gpu = sct_missing_gpu_text(profile);
  sct_json_open(json, "caveats", '[');
  if (*unmeasured) {
    sct_append(&unmeasured, ".");
    sct_json_string(json, NULL, unmeasured);
  }
  if (*gpu) sct_json_string(json, NULL, gpu);
  char *reset = sct_partial_reset_text(profile);
  if (*reset) sct_json_string(json, NULL, reset);
  sct_json_close(json, ']');
  free(reset);
  free(unmeasured);
  free(gpu);
}

static void print_contexts(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "contexts", '[');
  SCT_EACH (context, profile->contexts) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "name", context->name);
    sct_json_integer(json, "group", context->group);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_hosts(struct page *page) {
  sct_json_open(&page->json, "hosts", '[');
  for (int rank = 0; page->heat.hosts && rank < page->profile->run.ranks; rank++)
    sct_json_string(&page->json, NULL, page->heat.hosts[rank]);
  sct_json_close(&page->json, ']');
}

static void print_factors(struct sct_json *json, const struct sct_profile *profile) {
  const struct sct_factor_node *nodes;
  size_t count = sct_factor_tree(profile, &nodes);
  sct_json_open(json, "factors", '[');
  for (size_t i = 0; i < count; i++) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "key", sct_factor_names[nodes[i].factor].column);
    sct_json_string(json, "label", sct_factor_names[nodes[i].factor].label);
    sct_json_integer(json, "depth", nodes[i].depth);
    sct_json_string(json, "how", sct_how_to_measure(profile, nodes[i].factor));
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_devices(struct sct_json *json, const struct sct_profile *profile) {
  struct sct_device_efficiency efficiency = sct_device_efficiency_of(profile);
  sct_json_integer(json, "devices", efficiency.devices);
  sct_json_open(json, "deviceFactors", '[');
  for (int factor = 0; efficiency.devices && factor < SCT_DEVICE_FACTORS; factor++) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "label", sct_device_factor_names[factor].label);
    sct_json_string(json, "meaning", sct_device_factor_names[factor].meaning);
    sct_page_number(json, "value", efficiency.of[factor]);
    sct_page_number(json, "lost", efficiency.lost[factor]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void print_diagnosis(struct page *page) {
  struct sct_json *json = &page->json;
  sct_diagnosis diagnosis = sct_diagnose(page->profile);
  sct_json_open(json, "diagnosis", '[');
  SCT_EACH (loss, diagnosis) {
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "cause", sct_cause_words[loss->cause].key);
    sct_json_string(json, "label", sct_cause_words[loss->cause].label);
    sct_json_integer(json, "timer", loss->path < 0 ? -1 : page->position[loss->path]);
    sct_page_number(json, "seconds", loss->seconds);
    sct_json_string(json, "text", loss->text);
    sct_json_string(json, "advice", loss->advice);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_diagnosis_free(&diagnosis);
}

static void print_groups(struct sct_json *json, const struct sct_profile *profile) {
  sct_groups groups = sct_groups_of(profile);
  sct_json_open(json, "groups", '[');
  SCT_EACH (group, groups) {
    char *ranks = sct_set_text(&group->sum.ranks);
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "title", group->title);
    sct_json_string(json, "ranks", ranks);
    sct_page_number(json, "time", group->sum.time.max);
    sct_page_number(json, "busy", isnan(group->balance) ? NAN : sct_spread_mean(&group->sum.busy));
    sct_page_number(json, "balance", group->balance);
    sct_json_close(json, '}');
    free(ranks);
  }
  sct_json_close(json, ']');
  sct_groups_free(&groups);
}

static void print_findings(struct page *page, const struct sct_baseline *baseline) {
  struct sct_json *json = &page->json;
  struct sct_findings findings = sct_find(page->profile, baseline);
  sct_json_boolean(json, "observed", findings.judged);
  sct_json_boolean(json, "narrowed", page->profile->run.narrowed);
  sct_json_string(json, "method", baseline && findings.judged ? findings.method_text : NULL);
  sct_json_open(json, "warnings", '[');
  SCT_EACH (warning, findings.warnings)
    if (baseline) sct_json_string(json, NULL, *warning);
  sct_json_close(json, ']');
  sct_json_open(json, "findings", '[');
  SCT_EACH (finding, findings.list) {
    /* Without a baseline they would only repeat the diagnosis, from the side of those who wait. */
    if (!baseline) break;
    sct_json_open(json, NULL, '{');
    sct_json_integer(json, "timer", page->position[finding->path]);
    sct_page_number(json, "excess", finding->excess);
    sct_json_string(json, "text", finding->text);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_findings_free(&findings);
}

static void print_spread(struct sct_json *json, const struct sct_spread *spread) {
  sct_json_integer(json, "ranks", spread->count);
  sct_page_number(json, "sum", spread->sum);
  sct_page_number(json, "mean", sct_spread_mean(spread));
  sct_page_number(json, "min", spread->count ? spread->min : NAN);
  sct_page_number(json, "max", spread->count ? spread->max : NAN);
  sct_json_integer(json, "minRank", spread->min_rank);
  sct_json_integer(json, "maxRank", spread->max_rank);
}

static void print_operation(struct sct_json *json, const struct sct_operation *operation) {
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "name", operation->name);
  sct_json_number(json, "calls", (double)operation->calls);
  sct_page_number(json, "bytes", operation->bytes);
  print_spread(json, &operation->time);
  sct_json_open(json, "sizes", '[');
  SCT_EACH (bin, operation->bins) {
    sct_json_open(json, NULL, '[');
    sct_json_integer(json, NULL, bin->size_class);
    sct_json_number(json, NULL, (double)bin->calls);
    sct_json_close(json, ']');
  }
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}

static void print_efficiency(struct sct_json *json, const struct sct_efficiency *efficiency) {
  sct_json_open(json, "efficiency", '{');
  for (int factor = 0; factor < SCT_FACTORS; factor++)
    if (isfinite(efficiency->of[factor]))
      sct_page_number(json, sct_factor_names[factor].column, efficiency->of[factor]);
  sct_json_close(json, '}');
}

static void print_detail(struct sct_json *json, const struct sct_detail *detail) {
  char *label = sct_detail_label(detail, false);
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "name", label);
  sct_json_boolean(json, "rest", detail->rest);
  sct_json_string(json, "operation", detail->operation);
  sct_json_string(json, "object", detail->code.object);
  sct_json_string(json, "file", detail->code.file);
  sct_json_integer(json, "line", detail->code.line);
  sct_json_number(json, "calls", (double)detail->calls);
  sct_page_number(json, "bytes", detail->bytes);
  print_spread(json, &detail->time.all);
  if (detail->kind == SCT_OPENMP_REGION) {
    struct sct_efficiency efficiency = sct_efficiency_of_region(detail);
    print_efficiency(json, &efficiency);
  }
  sct_json_close(json, '}');
  free(label);
}

static void print_code(struct sct_json *json, const sct_details *details) {
  static const char *const keys[SCT_DETAIL_KINDS] = {[SCT_FUNCTION] = "functions",
                                                     [SCT_CALL_SITE] = "sites",
                                                     [SCT_OPENMP_REGION] = "regions",
                                                     [SCT_KERNEL] = "kernels"};
  if (!details->count) return;
  sct_json_open(json, "code", '{');
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) {
    sct_details chosen = sct_details_of_kind(details, kind, true);
    sct_json_open(json, keys[kind], '[');
    SCT_EACH (detail, chosen) print_detail(json, detail);
    sct_json_close(json, ']');
    free(chosen.at);
  }
  sct_json_close(json, '}');
}

static void print_counters(struct sct_json *json, const struct sct_profile *profile,
                           const struct sct_path *path) {
  sct_json_open(json, "counters", '[');
  SCT_EACH (value, path->values) {
    const struct sct_metric *metric = sct_metric_of(profile, value->metric);
    if (metric->internal) continue;
    sct_json_open(json, NULL, '[');
    sct_json_string(json, NULL, metric->label);
    sct_page_number(json, NULL, value->amount);
    sct_json_string(json, NULL, metric->unit);
    sct_json_boolean(json, NULL, metric->merge == SCT_SUM);
    sct_json_close(json, ']');
  }
  sct_json_close(json, ']');
  struct sct_derived derived[SCT_MOST_DERIVED];
  size_t count = sct_derive(profile, &path->values, path->time.max, path->thread_time, derived);
  sct_json_open(json, "derived", '[');
  for (size_t i = 0; i < count; i++) print_pair(json, derived[i].label, derived[i].text.text);
  double moved = sct_amount_or(&path->values, SCT_BYTES_READ, 0) +
                 sct_amount_or(&path->values, SCT_BYTES_WRITTEN, 0);
  double io_time = sct_io_duration(&path->values);
  if (moved > 0 && io_time > 0)
    print_pair(json, "I/O rate of a rank", sct_quantity(moved / io_time, "B/s").text);
  sct_json_close(json, ']');
}

static void print_figures(struct sct_json *json, const struct sct_figures *figures) {
  sct_page_number(json, "share", figures->share);
  sct_page_number(json, "self", figures->self);
  sct_page_number(json, "callsPerRank", figures->calls);
  sct_page_number(json, "longest", figures->longest);
  sct_page_number(json, "balanced", figures->balanced);
  sct_page_number(json, "imbalance", figures->imbalance);
  sct_json_integer(json, "slowestRank", figures->slowest_rank);
  sct_json_boolean(json, "byUsefulTime", figures->by_useful_time);
  sct_json_boolean(json, "waiting", figures->waiting);
}

static void print_timer(struct page *page, int index) {
  struct sct_json *json = &page->json;
  const struct sct_path *path = &page->profile->paths.at[index];
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "name", path->name);
  sct_json_integer(json, "context", path->context);
  sct_json_integer(json, "parent", path->parent < 0 ? -1 : page->position[path->parent]);
  sct_json_integer(json, "depth", path->depth);
  sct_json_number(json, "calls", (double)path->calls);
  sct_json_boolean(json, "running", path->running);
  if (path->unstopped) sct_json_boolean(json, "unstopped", true);
  print_spread(json, &path->time);
  sct_json_string(json, "maxHost", path->slowest_host);
  struct sct_figures figures = sct_figures_of(page->profile, path, page->length);
  print_figures(json, &figures);
  print_efficiency(json, &figures.efficiency);
  print_code(json, &path->details);
  sct_json_open(json, "operations", '[');
  SCT_EACH (operation, path->operations) print_operation(json, operation);
  sct_json_close(json, ']');
  print_counters(json, page->profile, path);
  sct_page_history(json, page->profile, path, page->plotted[index]);
  sct_heat_print(&page->heat, index, json);
  sct_json_close(json, '}');
}

static void print_timers(struct page *page) {
  int whole = sct_main_path(page->profile);
  sct_json_integer(&page->json, "main", whole < 0 ? -1 : page->position[whole]);
  sct_json_open(&page->json, "timers", '[');
  for (size_t i = 0; i < page->profile->paths.count; i++) print_timer(page, page->order[i]);
  sct_json_close(&page->json, ']');
}

static void print_page(struct page *page, const struct sct_view *view, FILE *out) {
  struct sct_json *json = &page->json;
  *json = sct_page_begin(sct_report_template, out);
  char *verdict = sct_verdict(view->profile);
  sct_json_string(json, "verdict", verdict);
  free(verdict);
  char *hint = sct_names_hint(view->profile);
  sct_json_string(json, "namesHint", hint);
  free(hint);
  print_diagnosis(page);
  print_groups(json, view->profile);
  print_findings(page, view->baseline);
  print_run(json, view->profile);
  print_throughputs(json, view->profile);
  print_attributes(json, view->profile);
  print_notes(json, view->profile);
  print_caveats(json, view->profile);
  print_contexts(json, view->profile);
  print_factors(json, view->profile);
  print_devices(json, view->profile);
  print_timers(page);
  print_hosts(page);
  sct_page_end(sct_report_template, json);
}

bool sct_write_html(const struct sct_view *view, FILE *out, const char *name) {
  (void)name;
  struct page page = {.profile = view->profile, .length = sct_run_length(view->profile)};
  page.order = sct_path_order(page.profile, SCT_HOTTEST_FIRST);
  page.position = sct_alloc(page.profile->paths.count, sizeof *page.position);
  for (size_t i = 0; i < page.profile->paths.count; i++) page.position[page.order[i]] = (int)i;
  page.plotted = sct_plotted_paths(page.profile);
  bool good = sct_heat_gather(&page.heat, view);
  if (good) print_page(&page, view, out);
  sct_heat_free(&page.heat);
  free(page.order);
  free(page.position);
  free(page.plotted);
  return good;
}
