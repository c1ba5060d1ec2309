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

/* An array that has a `value` for each `item` of an SCT_ARRAY. `write` is such as sct_json_number.
 */
#define SCT_JSON_ARRAY(json, key, write, item, array, value)                                       \
  do {                                                                                             \
    sct_json_open(json, key, '[');                                                                 \
    SCT_EACH (item, array) write(json, NULL, value);                                               \
    sct_json_close(json, ']');                                                                     \
  } while (0)

/* The shortest of %.15g and %.17g that reads back to `number`. */
void sct_print_exact(FILE *out, double number);

#endif
