/* Reads the structs of the data model as the tables of profile/fields.c describe them. */
#include "formats/json/input.h"

#include <math.h>
#include <string.h>

int sct_input_thread(struct sct_input *input, const json_t *object, int unnumbered) {
  int thread = sct_input_int(input, object, "thread", 0, SCT_MAX_THREADS - 1, -1);
  const char *phase = json_string_value(sct_input_get(input, object, "phase", JSON_STRING));
  if (!phase)
    return thread > 0 || (thread == 0 && input->stored->profile.run.threaded) ? thread
                                                                              : SCT_SERIAL_PHASE;
  if (strcasecmp(phase, "serial") == 0) return SCT_SERIAL_PHASE;
  if (strcasecmp(phase, "parallel") != 0)
    sct_input_refuse(input, "\"phase\" must be \"serial\" or \"parallel\", not \"%.40s\"", phase);
  return thread < 0 ? unnumbered : thread;
}

static const json_t *member_for(struct sct_input *input, const json_t *object,
                                const struct sct_field *field, json_type type) {
  return (field->flags & SCT_REQUIRED ? sct_input_need : sct_input_get)(input, object, field->key,
                                                                        type);
}

static int read_word(struct sct_input *input, const json_t *object, const struct sct_field *field) {
  const char *word = json_string_value(member_for(input, object, field, JSON_STRING));
  for (int i = 0; word && field->words[i]; i++)
    if (strcmp(word, field->words[i]) == 0) return i;
  if (word)
    sct_input_refuse(input, "\"%s\" must be a word such as \"%s\", not \"%.40s\"", field->key,
                     field->words[0], word);
  return 0;
}

static int size_class(double size) {
  return size >= 0x1p64 ? 65 : size > 0 ? sct_size_class((uint64_t)size) : 0;
}

static void read_plain(struct sct_input *input, const json_t *object, const struct sct_field *field,
                       void *into) {
  static const json_type types[] = {JSON_REAL, JSON_REAL, JSON_REAL, JSON_TRUE, JSON_STRING};
  const json_t *value = member_for(input, object, field, types[field->type]);
  if (!value) return;
  double number = json_number_value(value);
  if (field->type == SCT_FIELD_INT)
    *(int *)into =
        sct_input_int(input, object, field->key, field->least, field->most, *(int *)into);
  else if (field->type == SCT_FIELD_FLAG)
    *(bool *)into = json_is_true(value);
  else if (field->type == SCT_FIELD_TEXT)
    *(const char **)into = field->flags & SCT_NOT_NULL
                               ? sct_input_name(input, value)
                               : sct_intern(&input->stored->profile, json_string_value(value));
  else if (number < 0 && field->least >= 0)
    sct_input_refuse(input, "\"%s\" cannot be negative", field->key);
  else if (field->type == SCT_FIELD_REAL)
    *(double *)into = number;
  else if (json_is_integer(value) || (number < 0x1p63 && number == floor(number)))
    *(uint64_t *)into =
        json_is_integer(value) ? (uint64_t)json_integer_value(value) : (uint64_t)number;
  else
    sct_input_refuse(input, "\"%s\" must be a whole number below 2^63, not %.10g", field->key,
                     number);
}

static const char *read_text(struct sct_input *input, const json_t *object, const char *key) {
  return sct_intern(&input->stored->profile,
                    json_string_value(sct_input_get(input, object, key, JSON_STRING)));
}

struct sct_code sct_input_code(struct sct_input *input, const json_t *object,
                               const char *name_key) {
  return (struct sct_code){.name = name_key ? read_text(input, object, name_key) : NULL,
                           .object = read_text(input, object, "object"),
                           .offset = sct_input_count(input, object, "offset"),
                           .file = read_text(input, object, "file"),
                           .line = sct_input_int(input, object, "line", 0, INT32_MAX, 0),
                           .unit = read_text(input, object, "unit")};
}

void sct_input_check_spread(struct sct_input *input, const char *key,
                            const struct sct_spread *spread) {
  int ranks = input->stored->profile.run.ranks;
  if (spread->count > ranks)
    sct_input_refuse(input, "\"%s\" is of %d ranks, but the run has %d", key, spread->count, ranks);
  if (spread->min_rank >= ranks || spread->max_rank >= ranks)
    sct_input_refuse(input, "\"%s\" names a rank past the run's last, which is %d", key, ranks - 1);
}

static void read_set(struct sct_input *input, const json_t *list, const struct sct_field *field,
                     sct_number_set *set) {
  int last = field->form == SCT_AS_RANK_SET ? input->stored->profile.run.ranks - 1 : SCT_MAX_RANKS;
  for (size_t i = 0; i < json_array_size(list) && !input->error; i++) {
    const json_t *range = sct_input_item(input, list, i, field->key, JSON_OBJECT);
    int least = set->count ? set->at[set->count - 1].last : 0;
    int first = sct_input_int(input, range, "first", least, last, least);
    sct_set_add(set, first, sct_input_int(input, range, "last", first, last, first));
  }
}

/* NOLINTBEGIN(misc-no-recursion): the tables nest a few levels deep. */
static double either(double given, double otherwise) { return isnan(given) ? otherwise : given; }

struct sct_spread sct_input_spread(struct sct_input *input, const json_t *object, int count) {
  struct sct_spread spread = {.count = count, .min = NAN, .max = NAN, .sum = NAN, .squares = NAN};
  sct_input_fields(input, object, sct_spread_fields, &spread);
  if (!spread.count) spread.count = count;
  double mean =
      either(sct_input_real(input, object, "mean"), either(spread.sum / spread.count, spread.max));
  if (isnan(mean)) sct_input_refuse(input, "a time needs its \"max\", \"mean\" or \"sum\"");
  spread.sum = either(spread.sum, mean * spread.count);
  spread.min = either(spread.min, mean);
  spread.max = either(spread.max, mean);
  return spread;
}

static void read_struct(struct sct_input *input, const json_t *value, const struct sct_field *field,
                        void *into) {
  struct sct_spread *spread = into;
  bool is_spread = field->fields == sct_spread_fields;
  if (is_spread && field->form == SCT_AS_SPREAD)
    *spread = sct_input_spread(input, value, spread->count);
  else
    sct_input_fields(input, value, field->fields, into);
  if (is_spread) sct_input_check_spread(input, field->key, spread);
  if (field->complete) field->complete(into);
}

static void read_structs(struct sct_input *input, const json_t *object,
                         const struct sct_field *field, void *into) {
  const json_t *value =
      field->form == SCT_AS_MEMBERS
          ? object
          : member_for(input, object, field, field->most == 1 ? JSON_OBJECT : JSON_ARRAY);
  char *in_place = (char *)into + field->offset;
  if (!value) return;
  if (field->most == 1) {
    read_struct(input, value, field, in_place);
  } else if (field->form == SCT_AS_RANK_SET || field->form == SCT_AS_CPU_SET) {
    read_set(input, value, field, (sct_number_set *)in_place);
  } else {
    size_t i = 0;
    for (; i < json_array_size(value) && (!field->most || i < (size_t)field->most); i++)
      read_struct(input, sct_input_item(input, value, i, field->key, JSON_OBJECT), field,
                  field->most ? in_place + i * field->size : sct_structs_push(field, into));
    if (field->form == SCT_AS_TOP_RANKS) sct_top_ranks_in(field, into)->count = (int)i;
  }
}

void sct_input_fields(struct sct_input *input, const json_t *object, const struct sct_field *fields,
                      void *into) {
  for (const struct sct_field *field = fields; field->key; field++) {
    if (!(field->flags & SCT_IN_JSON)) continue;
    void *value = (char *)into + field->offset;
    if (field->form == SCT_AS_CODE)
      *(struct sct_code *)value = sct_input_code(input, object, "name");
    else if (field->type == SCT_FIELD_STRUCTS)
      read_structs(input, object, field, into);
    else if (field->form == SCT_AS_WORD)
      *(int *)value = read_word(input, object, field);
    else if (field->form == SCT_AS_CLASS_LIMIT)
      *(int *)value = size_class(sct_input_real(input, object, field->key));
    else if (field->form == SCT_AS_THREAD)
      *(int *)value = sct_input_thread(input, object, 0);
    else
      read_plain(input, object, field, value);
  }
}
/* NOLINTEND(misc-no-recursion) */
