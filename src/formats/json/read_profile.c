/* Reads a JSON profile, whether libsct wrote it or a script did with only what is required. */
#include "base/text.h"
#include "formats/json/input.h"
#include "formats/table.h"
#include "profile/rank_classes.h"

#include <math.h>
#include <string.h>
#include <time.h>

static void check_format(struct sct_input *input) {
  json_t *format = sct_input_load(input, "format", JSON_STRING);
  if (!format)
    sct_input_refuse(input, "this is JSON, but no sct profile: \"format\" is missing");
  else if (strcmp(json_string_value(format), SCT_PROFILE_FORMAT) != 0)
    sct_input_refuse(input, "this is no sct profile, but \"%.80s\"", json_string_value(format));
  json_decref(format);
  json_t *version = sct_input_load(input, "version", JSON_REAL);
  double number = json_number_value(version);
  if (number > SCT_PROFILE_VERSION)
    sct_input_refuse(
        input, "this profile has version %g, and this sct reads up to version %d; use a newer sct",
        number, SCT_PROFILE_VERSION);
  if (number != SCT_PROFILE_VERSION)
    sct_input_refuse(input, "\"version\" must be %d", SCT_PROFILE_VERSION);
  json_decref(version);
}

static double read_time(struct sct_input *input, const char *text) {
  struct tm utc = {0}, zone = {0};
  const char *rest = strptime(text, "%Y-%m-%d", &utc);
  if (rest && *rest) rest = strptime(rest + 1, "%H:%M:%S", &utc);
  if (rest) rest += strspn(rest, ".0123456789");
  if (rest && *rest) rest = strptime(rest, "%z", &zone);
  if (rest && !*rest) return fmax(0, (double)(timegm(&utc) - zone.tm_gmtoff));
  sct_input_refuse(input, "\"started\" must be a time such as 2026-01-05T10:00:00Z, not \"%.40s\"",
                   text);
  return 0;
}

static void read_rank_metrics(struct sct_input *input, const json_t *object,
                              sct_rank_metrics *metrics, int ranks) {
  for (int metric = 0; metric < SCT_BUILT_IN_METRICS; metric++) {
    const json_t *member =
        sct_input_get(input, object, sct_built_in_metrics[metric].name, JSON_OBJECT);
    if (!member) continue;
    struct sct_spread spread = sct_input_spread(input, member, ranks);
    sct_rank_metrics_add(metrics, metric, &spread);
  }
}

static void read_rank_class(struct sct_input *input, const json_t *object, void *data) {
  struct sct_profile *profile = data;
  if (profile->rank_classes.count == SCT_MOST_RANK_CLASSES)
    sct_input_refuse(input, "a profile may have %d kinds of ranks", SCT_MOST_RANK_CLASSES);
  sct_input_fields(input, object, sct_rank_class_fields, SCT_PUSH(profile->rank_classes));
}

static void read_run(struct sct_input *input) {
  struct sct_run *run = &input->stored->profile.run;
  json_t *object = sct_input_load(input, "run", JSON_OBJECT);
  if (!object) sct_input_refuse(input, "\"run\" is missing");
  sct_input_need(input, object, "ranks", JSON_REAL);
  run->mpi = sct_input_real(input, object, "ranks") > 1;
  run->openmp = run->threaded = sct_input_real(input, object, "threads") > 1;
  run->elapsed = NAN;
  sct_input_fields(input, object, sct_run_fields, run);
  read_rank_metrics(input, object, &input->stored->profile.per_rank, run->ranks);
  const json_t *started = sct_input_get(input, object, "started", JSON_STRING);
  if (started) run->started = read_time(input, json_string_value(started));
  /* A script that changes "started" may not know of this one. */
  double exactly = sct_input_real(input, object, "started_at");
  if (floor(exactly) == run->started) run->started = exactly;
  json_decref(object);
}

static void read_attribute(struct sct_profile *profile, const char *key, const json_t *value,
                           const char *type_name) {
  struct sct_attribute *attribute = sct_profile_attribute(profile, key);
  int type = json_is_integer(value) ? SCT_LONG
             : json_is_real(value)  ? SCT_DOUBLE
                                    : SCT_STRING,
      named = type;
  for (int i = SCT_INT; type_name && i <= SCT_STRING; i++)
    if (strcmp(type_name, sct_attribute_type_names[i]) == 0) named = i;
  const char *text = json_string_value(value);
  char *end = NULL;
  attribute->integer = json_integer_value(value);
  attribute->real = text ? strtod(text, &end) : json_number_value(value);
  bool real = text ? !isfinite(attribute->real) && !*end : type != SCT_STRING;
  bool small = type == SCT_LONG && attribute->integer == (int32_t)attribute->integer;
  attribute->type =
      (named == SCT_INT && small) || ((named == SCT_FLOAT || named == SCT_DOUBLE) && real) ? named
                                                                                           : type;
  if (attribute->type == SCT_FLOAT) attribute->real = (float)attribute->real;
  if (attribute->type != SCT_STRING) return;
  char *other = text ? NULL : json_dumps(value, JSON_ENCODE_ANY);
  attribute->text = sct_intern(profile, text ? text : other ? other : "");
  free(other);
}

static void read_attributes(struct sct_input *input) {
  json_t *types = sct_input_load(input, "attribute_types", JSON_OBJECT);
  json_t *attributes = sct_input_load(input, "attributes", JSON_OBJECT), *value;
  const char *key;
  json_object_foreach (attributes, key, value) {
    if (!json_is_null(value))
      read_attribute(&input->stored->profile, key, value,
                     json_string_value(json_object_get(types, key)));
  }
  json_decref(attributes);
  json_decref(types);
}

static void read_counter(struct sct_input *input, const json_t *object, void *data) {
  struct sct_profile *profile = data;
  int counter = sct_input_counter(input, sct_input_need_name(input, object, "name"));
  const json_t *event = sct_input_get(input, object, "event", JSON_TRUE);
  if (event)
    profile->metrics.at[counter - SCT_BUILT_IN_METRICS].origin =
        json_is_true(event) ? SCT_FROM_EVENT : SCT_FROM_PROGRAM;
}

static void read_metric(struct sct_input *input, const json_t *object, void *profile) {
  struct sct_metric metric = {.unit = "", .inclusive = true};
  sct_input_fields(input, object, sct_metric_fields, &metric);
  if (input->error) return;
  if (!metric.label) metric.label = metric.name;
  if (sct_profile_metric(profile, &metric) > SCT_MOST_STORED_METRICS)
    sct_input_refuse(input, "a profile may have %d metrics", SCT_MOST_STORED_METRICS);
}

static void read_context(struct sct_input *input, const json_t *object, void *data) {
  struct sct_profile *profile = data;
  int context = sct_profile_context(profile, sct_input_need_name(input, object, "name"),
                                    sct_input_int(input, object, "group", 0, SCT_MAX_RANKS, 0));
  sct_input_fields(input, object, sct_context_fields, &profile->contexts.at[context]);
}

static void read_note(struct sct_input *input, const json_t *object, void *profile) {
  const char *text = sct_input_need_name(input, object, "text");
  sct_input_fields(input, object, sct_note_fields, sct_profile_note(profile, text));
}

static void read_host(struct sct_input *input, const json_t *object, void *profile) {
  struct sct_host *host = sct_profile_host(profile, sct_input_need_name(input, object, "name"));
  sct_input_fields(input, object, sct_host_fields, host);
  read_rank_metrics(input, object, &host->per_rank, host->ranks ? host->ranks : 1);
  sct_input_values(input, object, &host->values);
  host->pop_inputs = sct_input_pop_inputs(input, object);
}

static void read_reduced_row(struct sct_input *input, const json_t *object) {
  int context = sct_input_context(input, object);
  struct sct_reduced_row *reduced = sct_profile_reduced_row(
      &input->stored->profile, context, sct_input_need_name(input, object, "name"),
      sct_input_thread(input, object, SCT_PARALLEL_PHASE));
  reduced->time = sct_input_spread(input, sct_input_need(input, object, "time", JSON_OBJECT), 1);
  json_t *counters = sct_input_get(input, object, "counters", JSON_OBJECT), *value;
  const char *name;
  json_object_foreach (counters, name, value) {
    const json_t *spread = sct_input_get(input, counters, name, JSON_OBJECT);
    if (spread)
      *sct_reduced_counter(reduced, sct_input_counter(input, name)) =
          sct_input_spread(input, spread, 1);
  }
}

static void read_choices(struct sct_input *input, const json_t *object) {
  struct sct_choices *choices = &input->stored->profile.choices;
  sct_input_fields(input, object, sct_choices_fields, choices);
  if (choices->merging & (choices->merging - 1))
    sct_input_refuse(input, "\"sp_merging\" must be 1, 2, 4 or 8");
}

/* False if the profile holds no table. */
static bool read_reduced(struct sct_input *input) {
  json_t *reduced = sct_input_load(input, "reduced", JSON_OBJECT);
  read_choices(input, sct_input_get(input, reduced, "choices", JSON_OBJECT));
  const json_t *table = sct_input_get(input, reduced, "table", JSON_ARRAY);
  for (size_t i = 0; i < json_array_size(table) && !input->error; i++)
    read_reduced_row(input, sct_input_item(input, table, i, "table", JSON_OBJECT));
  json_decref(reduced);
  return table != NULL;
}

/* A timer's paths add up. Its extremes then are bounds, since they may be on different ranks. */
static void table_from_timers(struct sct_profile *profile) {
  profile->choices.rank = SCT_REDUCED;
  profile->choices.merging = SCT_SERIAL_ONLY;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count) continue;
    struct sct_spread *time =
        &sct_profile_reduced_row(profile, path->context, path->name, SCT_SERIAL_PHASE)->time;
    struct sct_spread before = *time;
    *time = path->time;
    time->min += before.min;
    time->max += before.max;
    time->sum += before.sum;
  }
}

static void read_replayed(struct sct_input *input) {
  struct sct_replayed *replayed = &input->stored->profile.replayed;
  json_t *object = sct_input_load(input, "replay", JSON_OBJECT);
  if (object) sct_input_fields(input, object, sct_replayed_fields, replayed);
  json_decref(object);
  sct_replayed_settle(replayed);
}

char *sct_read_json(struct sct_stored *stored, const char *text, size_t size) {
  struct sct_profile *profile = &stored->profile;
  struct sct_input input = sct_input_open(stored, text, size);
  check_format(&input);
  read_run(&input);
  read_attributes(&input);
  sct_input_each(&input, "metrics", read_metric, profile);
  sct_input_each(&input, "counters", read_counter, profile);
  sct_input_each(&input, "contexts", read_context, profile);
  sct_input_each(&input, "notes", read_note, profile);
  sct_input_each(&input, "nodes", read_host, profile);
  sct_input_progress(&input);
  sct_input_each(&input, "kinds", read_rank_class, profile);
  read_replayed(&input);
  sct_input_timers(&input);
  sct_input_ranks(&input);
  SCT_EACH (path, profile->paths) {
    int width = path->time.count && !sct_is_program(path) ? sct_text_width(path->name) : 0;
    if (width > profile->run.longest_name) profile->run.longest_name = width;
    profile->choices.nested |= path->depth > 0;
  }
  json_t *choices = sct_input_load(&input, "choices", JSON_OBJECT);
  read_choices(&input, choices);
  if (read_reduced(&input))
    profile->choices.rank = SCT_REDUCED;
  else if (!stored->processes.count && !choices)
    table_from_timers(profile);
  json_decref(choices);
  return sct_input_close(&input);
}
