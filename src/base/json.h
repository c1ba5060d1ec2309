/* Writes JSON to a stream as it goes. libsct links no JSON library, and holds no document. */
#ifndef SCT_BASE_JSON_H
#define SCT_BASE_JSON_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct sct_json {
  FILE *out;
  int lined_depth; /* members nested no deeper than this each start a line */
  int depth;
  bool follows; /* the next value needs a comma */
};

/* `key` is NULL for the document and in arrays. `bracket` is one of { } [ ]. */
void sct_json_open(struct sct_json *json, const char *key, char bracket);
void sct_json_close(struct sct_json *json, char bracket);

/* `text` is valid UTF-8, or NULL for null. '<' is escaped, so the result may stand in a page. */
void sct_json_string(struct sct_json *json, const char *key, const char *text);
/* Reads back to the same double; null unless finite. */
void sct_json_number(struct sct_json *json, const char *key, double number);
void sct_json_integer(struct sct_json *json, const char *key, int64_t number);
void sct_json_boolean(struct sct_json *json, const char *key, bool truth);

/* The shortest of %.15g and %.17g that reads back to `number`. */
void sct_print_exact(FILE *out, double number);

#endif
