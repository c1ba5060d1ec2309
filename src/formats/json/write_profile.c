/* The JSON profile, which doc/formats.md describes: the run, and its sums over ranks. */
#include "analysis/efficiency/derived.h"
#include "analysis/efficiency/efficiency.h"
#include "formats/json/write_parts.h"
#include "formats/table.h"

#include <math.h>
#include <time.h>

static void write_rank_metrics(struct sct_json *json, const struct sct_profile *profile,
                               const sct_rank_metrics *metrics) {
  SCT_EACH (own, *metrics)
    sct_json_spread(json, sct_metric_of(profile, own->metric)->name, &own->ranks);
}

static void write_run(struct sct_json *json, const struct sct_profile *profile) {
  char started[40] = "";
  struct tm utc;
  if (profile->run.started > 0 && profile->run.started < 1e11 &&
      gmtime_r(&(time_t){(time_t)profile->run.started}, &utc))
    strftime(started, sizeof started, "%FT%TZ", &utc);
  sct_json_open(json, "run", '{');
  sct_json_string(json, "started", *started ? started : NULL);
  /* Scripts parse "started" as it was released, in whole seconds. */
  if (*started && profile->run.started != floor(profile->run.started))
    sct_json_number(json, "started_at", profile->run.started);
  sct_json_fields(json, sct_run_fields, &profile->run);
  write_rank_metrics(json, profile, &profile->per_rank);
  SCT_JSON_ARRAY(json, "hosts", sct_json_string, host, profile->hosts, host->name);
  sct_json_close(json, '}');
}

/* The double with the fewest digits that is the same float: 0.1, not 0.10000000149. */
static double as_written(float value) {
  char text[32];
  for (int digits = 6;; digits++) {
    snprintf(text, sizeof text, "%.*g", digits, value);
    if (digits == 9 || strtof(text, NULL) == value) return strtod(text, NULL);
  }
}

static void write_attribute(struct sct_json *json, const struct sct_attribute *attribute) {
  double real = attribute->real;
  if (attribute->type == SCT_STRING)
    sct_json_string(json, attribute->key, attribute->text);
  else if (attribute->type < SCT_FLOAT)
    sct_json_integer(json, attribute->key, attribute->integer);
  else if (!isfinite(real))
    sct_json_string(json, attribute->key, isnan(real) ? "nan" : real < 0 ? "-inf" : "inf");
  else
    sct_json_number(json, attribute->key,
                    attribute->type == SCT_FLOAT ? as_written((float)real) : real);
}

static void write_attributes(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "attributes", '{');
  SCT_EACH (attribute, profile->attributes) write_attribute(json, attribute);
  sct_json_close(json, '}');
  sct_json_open(json, "attribute_types", '{');
  SCT_EACH (attribute, profile->attributes)
    sct_json_string(json, attribute->key, sct_attribute_type_names[attribute->type]);
  sct_json_close(json, '}');
}

static void write_metrics(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "counters", '[');
  SCT_EACH (metric, profile->metrics) {
    if (!sct_is_counter(metric)) continue;
    sct_json_open(json, NULL, '{');
    sct_json_string(json, "name", metric->name);
    sct_json_boolean(json, "event", metric->origin == SCT_FROM_EVENT);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_json_open(json, "metrics", '[');
  for (int i = 0; i < sct_metric_count(&profile->metrics); i++)
    sct_json_record(json, NULL, sct_metric_fields, sct_metric_of(profile, i));
  sct_json_close(json, ']');
}

static void write_hosts(struct sct_json *json, const struct sct_profile *profile) {
  SCT_JSON_EACH(json, "nodes", host, profile->hosts) {
    sct_json_fields(json, sct_host_fields, host);
    write_rank_metrics(json, profile, &host->per_rank);
    sct_json_counters(json, profile, &host->values);
    sct_json_metrics(json, profile, &host->values, 0, true);
    if (host->pop_inputs.cpus)
      sct_json_record(json, "inputs", sct_pop_inputs_fields, &host->pop_inputs);
  }
}

static void write_device_efficiency(struct sct_json *json, const struct sct_profile *profile) {
  struct sct_device_efficiency efficiency = sct_device_efficiency_of(profile);
  if (!efficiency.devices) return;
  sct_json_open(json, "device_efficiency", '{');
  sct_json_integer(json, "devices", efficiency.devices);
  for (int i = 0; i < SCT_DEVICE_FACTORS; i++)
    sct_json_number(json, sct_device_factor_names[i].key, efficiency.of[i]);
  sct_json_close(json, '}');
}

static void write_derived(struct sct_json *json, const struct sct_profile *profile,
                          const struct sct_path *path) {
  struct sct_derived metrics[SCT_MOST_DERIVED];
  size_t count = sct_derive(profile, &path->values, path->time.max, path->thread_time, metrics);
  if (!count) return;
  sct_json_open(json, "derived", '{');
  for (size_t i = 0; i < count; i++) sct_json_number(json, metrics[i].key, metrics[i].value);
  sct_json_close(json, '}');
}

static void write_timer(struct sct_json *json, const struct sct_profile *profile, int index) {
  const struct sct_path *path = &profile->paths.at[index];
  sct_json_open(json, NULL, '{');
  sct_json_path(json, profile, index);
  sct_json_spread(json, "time", &path->time);
  sct_json_fields(json, sct_path_fields, path);
  sct_json_counters(json, profile, &path->values);
  sct_json_metrics(json, profile, &path->values, 0, true);
  write_derived(json, profile, path);
  sct_json_history(json, profile, path);
  if (path->pop_inputs.cpus) {
    struct sct_efficiency efficiency = sct_efficiency_of(profile, index);
    sct_json_efficiency(json, &efficiency, &path->pop_inputs);
  }
  for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++)
    if (kind != SCT_CALL_SITE) sct_json_details(json, path, kind, NULL);
  if (path->frames.count) SCT_JSON_LIST(json, "stacks", sct_frame_fields, path->frames);
  if (path->delays.count) SCT_JSON_LIST(json, "delays", sct_delay_fields, path->delays);
  if (path->pop_inputs.cpus || path->operations.count) {
    SCT_JSON_EACH(json, "operations", operation, path->operations) {
      sct_json_fields(json, sct_operation_fields, operation);
      sct_json_details(json, path, SCT_CALL_SITE, operation->name);
      SCT_JSON_LIST(json, "bins", sct_bin_fields, operation->bins);
    }
  }
  sct_json_close(json, '}');
}

static void write_timers(struct sct_json *json, const struct sct_profile *profile) {
  int *order = sct_path_order(profile, SCT_BY_CREATION);
  sct_json_open(json, "timers", '[');
  for (size_t i = 0; i < profile->paths.count; i++)
    if (profile->paths.at[order[i]].time.count) write_timer(json, profile, order[i]);
  sct_json_close(json, ']');
  free(order);
}

static void write_reduced(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "reduced", '{');
  sct_json_record(json, "choices", sct_choices_fields, &profile->choices);
  json->lined_depth++;
  SCT_JSON_EACH(json, "table", reduced, profile->reduced_rows) {
    sct_json_context(json, profile, reduced->context);
    sct_json_string(json, "name", reduced->name);
    sct_json_thread(json, reduced->thread);
    sct_json_spread(json, "time", &reduced->time);
    sct_json_open(json, "counters", '{');
    SCT_EACH (entry, reduced->counters)
      sct_json_spread(json, sct_metric_of(profile, entry->metric)->name, &entry->values);
    sct_json_close(json, '}');
  }
  json->lined_depth--;
  sct_json_close(json, '}');
}

bool sct_write_json(const struct sct_view *view, FILE *out) {
  const struct sct_profile *profile = view->profile;
  bool reduced = profile->choices.rank == SCT_REDUCED;
  struct sct_json json = {.out = out, .lined_depth = 2};
  sct_json_open(&json, NULL, '{');
  sct_json_string(&json, "format", SCT_PROFILE_FORMAT);
  sct_json_integer(&json, "version", SCT_PROFILE_VERSION);
  write_run(&json, profile);
  write_attributes(&json, profile);
  struct sct_diagnosis diagnosis = sct_diagnose(profile, view->baseline);
  sct_json_diagnosis(&json, profile, &diagnosis);
  write_device_efficiency(&json, profile);
  if (!reduced) sct_json_record(&json, "choices", sct_choices_fields, &profile->choices);
  write_metrics(&json, profile);
  SCT_JSON_LIST(&json, "contexts", sct_context_fields, profile->contexts);
  SCT_JSON_LIST(&json, "notes", sct_note_fields, profile->notes);
  write_hosts(&json, profile);
  SCT_JSON_LIST(&json, "kinds", sct_rank_class_fields, profile->rank_classes);
  sct_json_progress(&json, profile);
  if (profile->replayed.windows)
    sct_json_record(&json, "replay", sct_replayed_fields, &profile->replayed);
  write_timers(&json, profile);
  sct_json_findings(&json, profile, &diagnosis.findings);
  sct_diagnosis_free(&diagnosis);
  if (reduced) write_reduced(&json, profile);
  bool good = reduced || !view->each_process || sct_json_ranks(&json, view);
  sct_json_close(&json, '}');
  return good;
}
