#include "formats/json/input.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <string.h>

static long line_of(const struct sct_input *input, const char *at) {
  long line = 1;
  for (const char *c = input->text; c < at; c++) line += *c == '\n';
  return line;
}

void sct_input_refuse(struct sct_input *input, const char *format, ...) {
  if (input->error) return;
  char cause[400], index[32] = "";
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  if (input->element >= 0) snprintf(index, sizeof index, "[%ld]", input->element);
  input->error = input->in ? sct_format("line %ld, in %s%s: %s", line_of(input, input->at),
                                        input->in, index, cause)
                           : sct_copy(cause);
}

/* Jansson says best what is wrong, given all from the start of the broken piece. */
static void refuse_syntax(struct sct_input *input, const char *piece) {
  if (input->error) return;
  json_error_t error;
  size_t flags = JSON_DECODE_ANY | (piece > input->text ? JSON_DISABLE_EOF_CHECK : 0);
  json_t *value = json_loadb(piece, (size_t)(input->end - piece), flags, &error);
  /* The end may also come in the middle of a word or a number. */
  bool cut = !value && (json_error_code(&error) == json_error_premature_end_of_input ||
                        (piece + error.position == input->end && input->end[-1] != '}'));
  input->error =
      value ? sct_format("line %ld: this is JSON, but no sct profile", line_of(input, piece))
            : sct_format("line %ld, byte %td: %s%s", line_of(input, piece) + error.line - 1,
                         piece - input->text + error.position,
                         cut ? "the file is cut short: " : "not valid JSON: ", error.text);
  json_decref(value);
}

static const char *after_blanks(const struct sct_input *input, const char *at) {
  while (at < input->end && *at && strchr(" \t\r\n", *at)) at++;
  return at;
}

/* Moves past `mark` and the blanks around it, if it is next. */
static bool take(const struct sct_input *input, const char **at, char mark) {
  const char *next = after_blanks(input, *at);
  if (next == input->end || *next != mark) return false;
  *at = after_blanks(input, next + 1);
  return true;
}

/* The comma, colon or bracket after a value. Only brackets and strings are checked. */
static const char *end_of_value(const struct sct_input *input, const char *at) {
  for (long depth = 0; at < input->end; at++) {
    if (!depth && (*at == ',' || *at == ':' || *at == '}' || *at == ']')) break;
    depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
    if (*at != '"') continue;
    for (at++; at < input->end - 1 && *at != '"'; at++) at += *at == '\\';
  }
  return at < input->end ? at : input->end;
}

static json_t *parse(const struct sct_input *input, const char **at) {
  const char *start = *at;
  *at = end_of_value(input, start);
  return json_loadb(start, (size_t)(*at - start), JSON_DECODE_ANY, NULL);
}

static bool find_members(struct sct_input *input) {
  const char *at = input->text;
  if (!take(input, &at, '{')) return false;
  do {
    json_t *key = parse(input, &at);
    bool good = json_is_string(key) && take(input, &at, ':');
    if (good)
      json_object_set_new(input->members, json_string_value(key), json_integer(at - input->text));
    json_decref(key);
    if (!good) return false;
    at = end_of_value(input, at);
  } while (take(input, &at, ','));
  return take(input, &at, '}') && at == input->end;
}

struct sct_input sct_input_open(struct sct_stored *stored, const char *text, size_t size) {
  size_t mark = size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
  struct sct_input input = {stored, text + mark, text + size, json_object(), .element = -1};
  if (!find_members(&input)) refuse_syntax(&input, input.text);
  return input;
}

char *sct_input_close(struct sct_input *input) {
  json_decref(input->members);
  return input->error;
}

static json_t *checked(struct sct_input *input, json_t *value, const char *key, json_type type) {
  static const char *const kinds[] = {[JSON_OBJECT] = "an object",
                                      [JSON_ARRAY] = "a list",
                                      [JSON_STRING] = "a string",
                                      [JSON_REAL] = "a number",
                                      [JSON_TRUE] = "true or false"};
  if (!value || input->error) return NULL;
  json_type own = json_is_number(value)    ? JSON_REAL
                  : json_is_boolean(value) ? JSON_TRUE
                                           : json_typeof(value);
  if (own != type) sct_input_refuse(input, "\"%.80s\" must be %s", key, kinds[type]);
  return own == type ? value : NULL;
}

static const char *enter_member(struct sct_input *input, const char *key) {
  const json_t *offset = input->error ? NULL : json_object_get(input->members, key);
  input->in = offset ? key : NULL;
  input->element = -1;
  return offset ? input->at = input->text + json_integer_value(offset) : NULL;
}

json_t *sct_input_load(struct sct_input *input, const char *key, json_type type) {
  const char *at = enter_member(input, key);
  json_t *value = at ? parse(input, &at) : NULL;
  if (at && !value) refuse_syntax(input, input->text);
  if (!json_is_null(value) && checked(input, value, key, type)) return value;
  json_decref(value);
  return NULL;
}

bool sct_input_each(struct sct_input *input, const char *key, sct_element_reader *read,
                    void *data) {
  const char *at = enter_member(input, key);
  if (!at || !take(input, &at, '[')) return sct_input_load(input, key, JSON_ARRAY);
  for (bool more = !take(input, &at, ']'); more && !input->error;) {
    input->at = at;
    input->element++;
    json_t *element = parse(input, &at);
    more = take(input, &at, ',');
    if (!element || (!more && !take(input, &at, ']'))) refuse_syntax(input, input->text);
    if (!json_is_object(element)) sct_input_refuse(input, "this must be an object");
    if (!input->error) read(input, element, data);
    json_decref(element);
  }
  return true;
}

json_t *sct_input_get(struct sct_input *input, const json_t *object, const char *key,
                      json_type type) {
  json_t *value = json_object_get(object, key);
  return json_is_null(value) ? NULL : checked(input, value, key, type);
}

json_t *sct_input_need(struct sct_input *input, const json_t *object, const char *key,
                       json_type type) {
  json_t *value = sct_input_get(input, object, key, type);
  if (!value) sct_input_refuse(input, "\"%s\" is missing", key);
  return value;
}

json_t *sct_input_item(struct sct_input *input, const json_t *list, size_t index, const char *key,
                       json_type type) {
  char name[64];
  json_t *item = json_array_get(list, index);
  if (item && json_typeof(item) == type && !input->error) return item;
  snprintf(name, sizeof name, "%s[%zu]", key, index);
  return checked(input, item, name, type);
}

double sct_input_real(struct sct_input *input, const json_t *object, const char *key) {
  const json_t *value = sct_input_get(input, object, key, JSON_REAL);
  return value ? json_number_value(value) : NAN;
}

int sct_input_int(struct sct_input *input, const json_t *object, const char *key, int least,
                  int most, int otherwise) {
  double number = sct_input_real(input, object, key);
  if (number >= least && number <= most && number == floor(number)) return (int)number;
  if (!isnan(number))
    sct_input_refuse(input, "\"%s\" must be a whole number from %d to %d, not %.10g", key, least,
                     most, number);
  return otherwise;
}

const char *sct_input_name(struct sct_input *input, const json_t *string) {
  /* A name's stray bytes are spelt out in four each. */
  if (json_string_length(string) > (size_t)4 * SCT_MAX_NAME_BYTES)
    sct_input_refuse(input, "a name is longer than the limit of %d bytes", SCT_MAX_NAME_BYTES);
  return sct_intern(&input->stored->profile,
                    string && !input->error ? json_string_value(string) : "");
}

static void read_field(struct sct_input *input, const json_t *object, const struct sct_field *field,
                       void *into) {
  static const json_type types[] = {JSON_REAL, JSON_REAL, JSON_REAL, JSON_TRUE, JSON_STRING};
  const json_t *value = sct_input_get(input, object, field->key, types[field->type]);
  if (!value) return;
  double number = json_number_value(value);
  if (field->type == SCT_FIELD_INT)
    *(int *)into =
        sct_input_int(input, object, field->key, field->least, field->most, *(int *)into);
  else if (field->type == SCT_FIELD_FLAG)
    *(bool *)into = json_is_true(value);
  else if (field->type == SCT_FIELD_TEXT)
    *(const char **)into = sct_intern(&input->stored->profile, json_string_value(value));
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

void sct_input_fields(struct sct_input *input, const json_t *object, const struct sct_field *fields,
                      void *into) {
  for (const struct sct_field *field = fields; field->key; field++)
    read_field(input, object, field, (char *)into + field->offset);
}
