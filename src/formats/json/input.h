/* Reading a stored profile. It is parsed a member or a list element at a time: a tree of all the
 * rows of a large job would take ten times the file. */
#ifndef SCT_FORMATS_JSON_INPUT_H
#define SCT_FORMATS_JSON_INPUT_H

#include "formats/json/layout.h"
#include "profile/view.h"

#include <jansson.h>

struct sct_input {
  struct sct_stored *stored;
  const char *text, *end;
  json_t *members;     /* from each top-level key to the offset of its value */
  char *error;         /* the first one; from then on, every read finds nothing */
  const char *at, *in; /* where the piece that is being read starts, and its top-level key */
  long element;        /* its index there, or -1 */
};

/* Finds the top-level members. */
struct sct_input sct_input_open(struct sct_stored *stored, const char *text, size_t size);
/* Returns the error, to be freed. */
char *sct_input_close(struct sct_input *input);
void sct_input_refuse(struct sct_input *input, const char *format, ...) SCT_PRINTF(2, 3);

/* A top-level member, for json_decref(); NULL if it is absent or null. JSON_REAL takes any number,
 * and JSON_TRUE either truth. */
json_t *sct_input_load(struct sct_input *input, const char *key, json_type type);
/* Visits the objects in a top-level list. False if there is no such list. */
typedef void sct_element_reader(struct sct_input *input, const json_t *element, void *data);
bool sct_input_each(struct sct_input *input, const char *key, sct_element_reader *read, void *data);

/* A member of `object`, which may be NULL. */
json_t *sct_input_get(struct sct_input *input, const json_t *object, const char *key,
                      json_type type);
json_t *sct_input_need(struct sct_input *input, const json_t *object, const char *key,
                       json_type type);
/* An element of a list, which must be of that type. */
json_t *sct_input_item(struct sct_input *input, const json_t *list, size_t index, const char *key,
                       json_type type);
/* Sets `item` to each element of the list `key` in `object`, up to an error. */
#define EACH_ITEM(item, input, object, key, type)                                                  \
  for (size_t position = 0;                                                                        \
       ((item) = sct_input_item(input, sct_input_get(input, object, key, JSON_ARRAY), position,    \
                                key, type));                                                       \
       position++)

/* NAN if absent. */
double sct_input_real(struct sct_input *input, const json_t *object, const char *key);
/* 0 if absent. */
uint64_t sct_input_count(struct sct_input *input, const json_t *object, const char *key);
int sct_input_int(struct sct_input *input, const json_t *object, const char *key, int least,
                  int most, int otherwise);
/* The profile's own copy. */
const char *sct_input_name(struct sct_input *input, const json_t *string);
/* The same of a member that must be there. */
const char *sct_input_need_name(struct sct_input *input, const json_t *object, const char *key);

/* Past any run's: 64 events and 256 counters of its own on each of many kinds of rank. */
enum { SCT_MOST_STORED_METRICS = 4096 };

/* These find or add what `object` names. After an error the index is valid, but means nothing. */
int sct_input_context(struct sct_input *input, const json_t *object);
int sct_input_path(struct sct_input *input, const json_t *object);
int sct_input_counter(struct sct_input *input, const char *name);

/* What is absent or null keeps its value. A spread keeps only its count. */
void sct_input_fields(struct sct_input *input, const json_t *object, const struct sct_field *fields,
                      void *into);
/* Refuses a spread over ranks that the run does not have. */
void sct_input_check_spread(struct sct_input *input, const char *key,
                            const struct sct_spread *spread);
/* A number or a phase; `unnumbered` stands for the parallel phase with no thread. */
int sct_input_thread(struct sct_input *input, const json_t *object, int unnumbered);
/* "counters" and "metrics". */
void sct_input_values(struct sct_input *input, const json_t *object, sct_values *values);
/* What a person left out follows from the rest. `count` is for one that gives none. */
struct sct_spread sct_input_spread(struct sct_input *input, const json_t *object, int count);
/* The member "inputs" of `owner`, which may be NULL. */
struct sct_pop_inputs sct_input_pop_inputs(struct sct_input *input, const json_t *owner);
/* Its name is the member `name_key`, unless that is NULL. */
struct sct_code sct_input_code(struct sct_input *input, const json_t *object, const char *name_key);

/* A timer's "call_times" and "series". Its "time" must have been read. */
void sct_input_history(struct sct_input *input, const json_t *object, struct sct_path *path);

/* "progress"; "timers"; and "processes" with "rows". */
void sct_input_progress(struct sct_input *input);
void sct_input_timers(struct sct_input *input);
void sct_input_ranks(struct sct_input *input);

#endif
