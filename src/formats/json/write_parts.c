#include "formats/json/write_parts.h"

#include <string.h>

static void write_int(struct sct_json *json, const struct sct_field *field, int value) {
  if (field->form == SCT_AS_WORD)
    sct_json_string(json, field->key, field->words[value]);
  else if (field->form == SCT_AS_CLASS_LIMIT)
    sct_json_number(json, field->key, sct_class_limit(value));
  else if (field->form == SCT_AS_THREAD)
    sct_json_thread(json, value);
  else
    sct_json_integer(json, field->key, value);
}

void sct_json_place(struct sct_json *json, const struct sct_code *code) {
  sct_json_string(json, "object", code->object);
  if (code->object) sct_json_integer(json, "offset", (int64_t)code->offset);
  sct_json_string(json, "file", code->file);
  if (code->line)
    sct_json_integer(json, "line", code->line);
  else
    sct_json_string(json, "line", NULL);
  if (code->unit) sct_json_string(json, "unit", code->unit);
}

static void write_code(struct sct_json *json, const struct sct_code *code) {
  if (code->name) sct_json_string(json, "name", code->name);
  if (code->object) sct_json_place(json, code);
}

/* NOLINTBEGIN(misc-no-recursion): the tables nest a few levels deep. */
void sct_json_list(struct sct_json *json, const char *key, const struct sct_field *fields,
                   const void *first, size_t count, size_t size) {
  sct_json_open(json, key, '[');
  for (size_t i = 0; i < count; i++)
    sct_json_record(json, NULL, fields, (const char *)first + i * size);
  sct_json_close(json, ']');
}

static void write_structs(struct sct_json *json, const struct sct_field *field, const void *from) {
  struct sct_structs structs = sct_structs_in_use(field, from);
  if (field->form == SCT_AS_TOP_RANKS) structs.count = (size_t)sct_top_ranks_in(field, from)->count;
  if (!structs.count && field->flags & SCT_UNLESS_ZERO) return;
  if (field->form == SCT_AS_MEMBERS)
    sct_json_fields(json, field->fields, structs.at);
  else if (field->form == SCT_AS_CODE)
    write_code(json, (const struct sct_code *)structs.at);
  else if (field->form == SCT_AS_SPREAD)
    sct_json_spread(json, field->key, (const struct sct_spread *)structs.at);
  else if (field->most == 1)
    sct_json_record(json, field->key, field->fields, structs.at);
  else
    sct_json_list(json, field->key, field->fields, structs.at, structs.count, field->size);
}

void sct_json_fields(struct sct_json *json, const struct sct_field *fields, const void *from) {
  for (const struct sct_field *field = fields; field->key; field++) {
    if (!(field->flags & SCT_IN_JSON)) continue;
    const void *value = (const char *)from + field->offset;
    bool always = !(field->flags & SCT_UNLESS_ZERO);
    switch (field->type) {
    case SCT_FIELD_REAL:
      if (always || *(const double *)value != 0)
        sct_json_number(json, field->key, *(const double *)value);
      break;
    case SCT_FIELD_INT:
      write_int(json, field, *(const int *)value);
      break;
    case SCT_FIELD_COUNT:
      sct_json_integer(json, field->key, *(const int64_t *)value);
      break;
    case SCT_FIELD_FLAG:
      if (always || *(const bool *)value) sct_json_boolean(json, field->key, *(const bool *)value);
      break;
    case SCT_FIELD_TEXT:
      if (always || *(const char *const *)value)
        sct_json_string(json, field->key, *(const char *const *)value);
      break;
    case SCT_FIELD_STRUCTS:
      write_structs(json, field, from);
      break;
    }
  }
}

void sct_json_record(struct sct_json *json, const char *key, const struct sct_field *fields,
                     const void *from) {
  sct_json_open(json, key, '{');
  sct_json_fields(json, fields, from);
  sct_json_close(json, '}');
}

void sct_json_spread(struct sct_json *json, const char *key, const struct sct_spread *spread) {
  sct_json_open(json, key, '{');
  sct_json_number(json, "mean", sct_spread_mean(spread));
  sct_json_fields(json, sct_spread_fields, spread);
  sct_json_close(json, '}');
}
/* NOLINTEND(misc-no-recursion) */

void sct_json_context(struct sct_json *json, const struct sct_profile *profile, int context) {
  const struct sct_context *own = &profile->contexts.at[context];
  sct_json_string(json, "context", own->name);
  if (own->group) sct_json_integer(json, "group", own->group);
}

void sct_json_path(struct sct_json *json, const struct sct_profile *profile, int path) {
  int *chain = sct_path_chain(profile, path);
  sct_json_context(json, profile, profile->paths.at[path].context);
  sct_json_open(json, "path", '[');
  for (int i = 0; i <= profile->paths.at[path].depth; i++)
    sct_json_string(json, NULL, profile->paths.at[chain[i]].name);
  sct_json_close(json, ']');
  free(chain);
}

void sct_json_thread(struct sct_json *json, int thread) {
  if (thread != SCT_PARALLEL_PHASE) sct_json_integer(json, "thread", thread < 0 ? 0 : thread);
  sct_json_string(json, "phase", thread == SCT_SERIAL_PHASE ? "serial" : "parallel");
}

void sct_json_counters(struct sct_json *json, const struct sct_profile *profile,
                       const sct_values *values) {
  sct_json_open(json, "counters", '{');
  SCT_EACH (measured, *values)
    if (sct_is_counter(sct_metric_of(profile, measured->metric)))
      sct_json_number(json, sct_metric_of(profile, measured->metric)->name, measured->amount);
  sct_json_close(json, '}');
}

void sct_json_metrics(struct sct_json *json, const struct sct_profile *profile,
                      const sct_values *values, int first, bool with_counters) {
  bool any = false;
  SCT_EACH (value, *values) {
    const struct sct_metric *metric = sct_metric_of(profile, value->metric);
    if (value->metric < first) continue;
    /* "counters" has them all, also one that is named like a metric of ours. */
    if (sct_is_counter(metric) &&
        (!with_counters || sct_profile_find_metric(profile, metric->name, false) >= 0))
      continue;
    if (!any) sct_json_open(json, "metrics", '{');
    any = true;
    sct_json_number(json, metric->name, value->amount);
  }
  if (any) sct_json_close(json, '}');
}

static void write_factors(struct sct_json *json, const struct sct_efficiency *efficiency,
                          const char *group) {
  for (int i = 0; i < SCT_FACTORS; i++) {
    const struct sct_factor_name *name = &sct_factor_names[i];
    if (strcmp(name->group ? name->group : "", group) == 0)
      sct_json_number(json, name->key, efficiency->of[i]);
  }
}

void sct_json_efficiency(struct sct_json *json, const struct sct_efficiency *efficiency,
                         const struct sct_pop_inputs *inputs) {
  static const char *const groups[] = {"mpi", "openmp"};
  sct_json_open(json, "efficiency", '{');
  sct_json_record(json, "inputs", sct_pop_inputs_fields, inputs);
  write_factors(json, efficiency, "");
  for (size_t i = 0; i < SCT_LENGTH(groups); i++) {
    sct_json_open(json, groups[i], '{');
    write_factors(json, efficiency, groups[i]);
    sct_json_close(json, '}');
  }
  sct_json_close(json, '}');
}
