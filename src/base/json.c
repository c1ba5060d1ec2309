#include "base/json.h"

#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

static void print_quoted(FILE *out, const char *text) {
  fputc('"', out);
  for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
    if (*at == '"' || *at == '\\') fputc('\\', out);
    int control = sct_control_bytes((const char *)at);
    if (control) at += control - 1;
    if (control || *at == '<')
      fprintf(out, "\\u%04x", *at);
    else
      putc(*at, out);
  }
  fputc('"', out);
}

static void begin_value(struct sct_json *json, const char *key) {
  if (json->follows) fputc(',', json->out);
  if (json->depth > 0 && json->depth <= json->lined_depth)
    fprintf(json->out, "\n%*s", json->depth, "");
  else if (json->follows)
    fputc(' ', json->out);
  if (key) {
    print_quoted(json->out, key);
    fputs(": ", json->out);
  }
  json->follows = true;
}

void sct_json_open(struct sct_json *json, const char *key, char bracket) {
  begin_value(json, key);
  fputc(bracket, json->out);
  json->depth++;
  json->follows = false;
}

void sct_json_close(struct sct_json *json, char bracket) {
  fputc(bracket, json->out);
  json->follows = true;
  if (--json->depth == 0) fputc('\n', json->out);
}

void sct_json_string(struct sct_json *json, const char *key, const char *text) {
  begin_value(json, key);
  if (text)
    print_quoted(json->out, text);
  else
    fputs("null", json->out);
}

void sct_print_exact(FILE *out, double number) {
  char text[32];
  snprintf(text, sizeof text, "%.15g", number);
  if (strtod(text, NULL) != number) snprintf(text, sizeof text, "%.17g", number);
  fputs(text, out);
}

void sct_json_number(struct sct_json *json, const char *key, double number) {
  begin_value(json, key);
  if (isfinite(number))
    sct_print_exact(json->out, number);
  else
    fputs("null", json->out);
}

void sct_json_integer(struct sct_json *json, const char *key, int64_t number) {
  begin_value(json, key);
  fprintf(json->out, "%" PRId64, number);
}

void sct_json_boolean(struct sct_json *json, const char *key, bool truth) {
  begin_value(json, key);
  fputs(truth ? "true" : "false", json->out);
}
