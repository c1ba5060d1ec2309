/* The JSON profile, which doc/formats.md describes: the run, and its sums over ranks. */
#include "analysis/efficiency/derived.h"
#include "analysis/efficiency/efficiency.h"
#include "formats/json/write_parts.h"
#include "formats/summary/findings.h"
#include "formats/table.h"

#include <math.h>
#include <string.h>
#include <time.h>

static void write_run(struct sct_json *json, const struct sct_profile *profile) {
  char started[40] = "";
  struct tm utc;
  if (profile->run.started > 0 && profile->run.started < 1e11 &&
      gmtime_r(&(time_t){(time_t)profile->run.started}, &utc))
    strftime(started, sizeof started, "%FT%TZ", &utc);
  sct_json_open(json, "run", '{');
  sct_json_string(json, "started", *started ? started : NULL);
  sct_json_fields(json, sct_run_fields, &profile->run);
  sct_json_open(json, "hosts", '[');
  SCT_EACH (host, profile->hosts) sct_json_string(json, NULL, host->name);
  sct_json_close(json, ']');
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

#define WRITE_TABLE(json, key, fields, table)                                                      \
  do {                                                                                             \
    sct_json_open(json, key, '[');                                                                 \
    SCT_EACH (entry, table) sct_json_record(json, NULL, fields, entry);                            \
    sct_json_close(json, ']');                                                                     \
  } while (0)

static void write_hosts(struct sct_json *json, const struct sct_profile *profile) {
  sct_json_open(json, "nodes", '[');
  SCT_EACH (host, profile->hosts) {
    sct_json_open(json, NULL, '{');
    sct_json_fields(json, sct_host_fields, host);
    sct_json_counters(json, profile, &host->tallies);
    if (host->usage.cpus) sct_json_record(json, "inputs", sct_usage_fields, &host->usage);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
}

static void write_spread(struct sct_json *json, const char *key, const struct sct_spread *spread) {
  sct_json_open(json, key, '{');
  sct_json_number(json, "mean", sct_spread_mean(spread));
  sct_json_fields(json, sct_spread_fields, spread);
  sct_json_close(json, '}');
}

static void write_factors(struct sct_json *json, const struct sct_efficiency *efficiency,
                          const char *group) {
  for (int i = 0; i < SCT_FACTORS; i++) {
    const struct sct_factor_name *name = &sct_factor_names[i];
    if (strcmp(name->group ? name->group : "", group) == 0)
      sct_json_number(json, name->key, efficiency->of[i]);
  }
}

static void write_efficiency(struct sct_json *json, const struct sct_profile *profile, int path) {
  static const char *const groups[] = {"mpi", "openmp"};
  struct sct_efficiency efficiency = sct_efficiency_of(profile, path);
  sct_json_open(json, "efficiency", '{');
  sct_json_record(json, "inputs", sct_usage_fields, &profile->paths.at[path].usage);
  write_factors(json, &efficiency, "");
  for (size_t i = 0; i < SCT_LENGTH(groups); i++) {
    sct_json_open(json, groups[i], '{');
    write_factors(json, &efficiency, groups[i]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, '}');
}

static void write_derived(struct sct_json *json, const struct sct_profile *profile,
                          const struct sct_path *path) {
  struct sct_derived metrics[SCT_MOST_DERIVED];
  size_t count = sct_derive(profile, &path->tallies, path->time.max, path->thread_time, metrics);
  if (!count) return;
  sct_json_open(json, "derived", '{');
  for (size_t i = 0; i < count; i++) sct_json_number(json, metrics[i].key, metrics[i].value);
  sct_json_close(json, '}');
}

static void write_extremes(struct sct_json *json, const char *key,
                           const struct sct_rank_time *ranks, int count) {
  sct_json_open(json, key, '[');
  for (int i = 0; i < count; i++) sct_json_record(json, NULL, sct_rank_time_fields, &ranks[i]);
  sct_json_close(json, ']');
}

static void write_operation(struct sct_json *json, const struct sct_operation *operation) {
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "name", operation->name);
  sct_json_string(json, "role", operation->role);
  sct_json_integer(json, "calls", (int64_t)operation->calls);
  sct_json_number(json, "bytes", operation->bytes);
  write_spread(json, "time", &operation->time);
  write_extremes(json, "most", operation->most, operation->named);
  write_extremes(json, "least", operation->least, operation->named);
  sct_json_open(json, "bins", '[');
  SCT_EACH (bin, operation->bins) {
    sct_json_open(json, NULL, '{');
    sct_json_bin(json, bin);
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}

static void write_timer(struct sct_json *json, const struct sct_profile *profile, int index) {
  const struct sct_path *path = &profile->paths.at[index];
  sct_json_open(json, NULL, '{');
  sct_json_path(json, profile, index);
  write_spread(json, "time", &path->time);
  sct_json_fields(json, sct_path_fields, path);
  sct_json_counters(json, profile, &path->tallies);
  write_derived(json, profile, path);
  if (path->usage.cpus) write_efficiency(json, profile, index);
  if (path->usage.cpus || path->operations.count) {
    sct_json_open(json, "operations", '[');
    SCT_EACH (operation, path->operations) write_operation(json, operation);
    sct_json_close(json, ']');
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
  sct_json_open(json, "table", '[');
  SCT_EACH (cell, profile->cells) {
    sct_json_open(json, NULL, '{');
    sct_json_context(json, profile, cell->context);
    sct_json_string(json, "name", cell->name);
    sct_json_thread(json, cell->thread);
    write_spread(json, "time", &cell->time);
    sct_json_open(json, "counters", '{');
    SCT_EACH (entry, cell->counters)
      write_spread(json, profile->counters.at[entry->counter].name, &entry->values);
    sct_json_close(json, '}');
    sct_json_close(json, '}');
  }
  sct_json_close(json, ']');
  json->lined_depth--;
  sct_json_close(json, '}');
}

bool sct_write_json(const struct sct_view *view, FILE *out, const char *name) {
  (void)name;
  const struct sct_profile *profile = view->profile;
  bool reduced = profile->choices.rank == SCT_REDUCED;
  struct sct_json json = {.out = out, .lined_depth = 2};
  sct_json_open(&json, NULL, '{');
  sct_json_string(&json, "format", SCT_PROFILE_FORMAT);
  sct_json_integer(&json, "version", SCT_PROFILE_VERSION);
  write_run(&json, profile);
  write_attributes(&json, profile);
  if (!reduced) sct_json_record(&json, "choices", sct_choices_fields, &profile->choices);
  WRITE_TABLE(&json, "counters", sct_counter_fields, profile->counters);
  WRITE_TABLE(&json, "contexts", sct_context_fields, profile->contexts);
  WRITE_TABLE(&json, "notes", sct_note_fields, profile->notes);
  write_hosts(&json, profile);
  write_timers(&json, profile);
  sct_json_findings(view, &json);
  if (reduced) write_reduced(&json, profile);
  bool good = reduced || !view->each_process || sct_json_ranks(&json, view);
  sct_json_close(&json, '}');
  return good;
}
