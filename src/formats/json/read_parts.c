/* Readers for the sections of the JSON profile, and for the pieces that they share. */
#include "formats/json/input.h"

#include <math.h>
#include <string.h>

int sct_input_context(struct sct_input *input, const json_t *object) {
  struct sct_profile *profile = &input->stored->profile;
  size_t known = profile->contexts.count;
  const char *name = sct_input_need_name(input, object, "context");
  int index = sct_profile_context(profile, name,
                                  sct_input_int(input, object, "group", 0, SCT_MAX_RANKS, 0));
  if (profile->contexts.count == known) return index;
  struct sct_context *context = &profile->contexts.at[index];
  context->size = context->ranks = profile->run.ranks;
  context->last_rank = profile->run.ranks - 1;
  context->thread_sum = (int)fmin((double)profile->run.ranks * profile->run.threads, INT32_MAX);
  return index;
}

int sct_input_path(struct sct_input *input, const json_t *object) {
  int context = sct_input_context(input, object), path = -1;
  const json_t *names = sct_input_need(input, object, "path", JSON_ARRAY);
  size_t depth = json_array_size(names), i = 0;
  if (!depth || depth > SCT_MAX_DEPTH + 1)
    sct_input_refuse(input, "\"path\" must list from 1 to %d names", SCT_MAX_DEPTH + 1);
  do {
    const char *name = sct_input_name(input, sct_input_item(input, names, i, "path", JSON_STRING));
    path = sct_profile_path(&input->stored->profile, context, path, name);
  } while (++i < depth && !input->error);
  return path;
}

int sct_input_counter(struct sct_input *input, const char *name) {
  struct sct_profile *profile = &input->stored->profile;
  int counter =
      sct_profile_counter(profile, name, strncmp(name, "PAPI_", 5) == 0 || strstr(name, "::"));
  if (profile->metrics.count > SCT_MOST_STORED_METRICS ||
      strlen(name) > (size_t)4 * SCT_MAX_NAME_BYTES)
    sct_input_refuse(input, "a profile may have %d counters, with names of %d bytes",
                     SCT_MOST_STORED_METRICS, SCT_MAX_NAME_BYTES);
  return counter;
}

static void read_metrics(struct sct_input *input, const json_t *object, sct_values *values) {
  const struct sct_profile *profile = &input->stored->profile;
  json_t *metrics = sct_input_get(input, object, "metrics", JSON_OBJECT), *member;
  const char *name;
  json_object_foreach (metrics, name, member) {
    struct sct_value value = sct_value_of(sct_profile_find_metric(profile, name, false),
                                          sct_input_real(input, metrics, name));
    if (value.metric >= 0 && !isnan(value.amount))
      sct_values_add(&profile->metrics, values, &value);
  }
}

void sct_input_values(struct sct_input *input, const json_t *object, sct_values *values) {
  read_metrics(input, object, values);
  json_t *counters = sct_input_get(input, object, "counters", JSON_OBJECT), *value;
  const json_t *per_call = sct_input_get(input, object, "per_call", JSON_OBJECT);
  const char *name;
  json_object_foreach (counters, name, value) {
    double sum = sct_input_real(input, counters, name);
    if (isnan(sum)) continue;
    struct sct_value measured = {sct_input_counter(input, name), sum, NAN, NAN, NAN, NAN};
    sct_input_fields(input, sct_input_get(input, per_call, name, JSON_OBJECT), sct_value_fields,
                     &measured);
    sct_values_add(&input->stored->profile.metrics, values, &measured);
  }
}

struct sct_pop_inputs sct_input_pop_inputs(struct sct_input *input, const json_t *owner) {
  const json_t *object = sct_input_get(input, owner, "inputs", JSON_OBJECT);
  const struct sct_run *run = &input->stored->profile.run;
  if (!object) return (struct sct_pop_inputs){0};
  struct sct_pop_inputs inputs = {.cpus = (int)fmin((double)run->ranks * run->threads, INT32_MAX)};
  for (const struct sct_field *field = sct_pop_inputs_fields; field->key; field++)
    if (field->type == SCT_FIELD_REAL) *(double *)((char *)&inputs + field->offset) = NAN;
  sct_input_fields(input, object, sct_pop_inputs_fields, &inputs);
  return inputs;
}
