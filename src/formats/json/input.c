#include "formats/json/input.h"

#include "base/json_scanner.h"

#include <math.h>
#include <stdarg.h>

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

/* Jansson parses the value. The scanner only finds where it ends. */
static json_t *parse(struct sct_scanner *scanner) {
  const char *start = sct_scan_past(scanner);
  return json_loadb(start, (size_t)(scanner->at - start), JSON_DECODE_ANY, NULL);
}

static struct sct_scanner scanner_from(const struct sct_input *input, const char *at) {
  return sct_scanner_of(at, (size_t)(input->end - at));
}

struct sct_input sct_input_open(struct sct_stored *stored, const char *text, size_t size) {
  struct sct_scanner scanner = sct_scanner_of(text, size);
  struct sct_input input = {stored, scanner.start, text + size, json_object(), .element = -1};
  for (sct_scan_open(&scanner, '{'); sct_scan_member(&scanner);) {
    const char *value = sct_scan_past(&scanner);
    json_object_set_new(input.members, scanner.text.at, json_integer(value - input.text));
  }
  char *error = sct_scan_finish(&scanner);
  if (error) refuse_syntax(&input, input.text);
  free(error);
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
  if (!at) return NULL;
  struct sct_scanner scanner = scanner_from(input, at);
  json_t *value = parse(&scanner);
  sct_scan_abandon(&scanner);
  if (!value) refuse_syntax(input, input->text);
  if (!json_is_null(value) && checked(input, value, key, type)) return value;
  json_decref(value);
  return NULL;
}

bool sct_input_each(struct sct_input *input, const char *key, sct_element_reader *read,
                    void *data) {
  const char *at = enter_member(input, key);
  if (!at || *at != '[') {
    /* It is absent or null, or else this says what is wrong with it. */
    json_t *other = sct_input_load(input, key, JSON_ARRAY);
    if (other) refuse_syntax(input, input->text);
    json_decref(other);
    return false;
  }
  struct sct_scanner scanner = scanner_from(input, at);
  for (sct_scan_open(&scanner, '['); !input->error && sct_scan_element(&scanner);) {
    input->at = sct_scan_next(&scanner);
    input->element++;
    json_t *element = parse(&scanner);
    if (!element) refuse_syntax(input, input->text);
    if (!json_is_object(element)) sct_input_refuse(input, "this must be an object");
    if (!input->error) read(input, element, data);
    json_decref(element);
  }
  if (scanner.error) refuse_syntax(input, input->text);
  sct_scan_abandon(&scanner);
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

uint64_t sct_input_count(struct sct_input *input, const json_t *object, const char *key) {
  return (uint64_t)fmin(fmax(sct_input_real(input, object, key), 0), 0x1p62);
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

const char *sct_input_need_name(struct sct_input *input, const json_t *object, const char *key) {
  return sct_input_name(input, sct_input_need(input, object, key, JSON_STRING));
}
