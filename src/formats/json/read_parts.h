/* Readers for the sections of the JSON profile, and for the pieces that they share. */
#ifndef SCT_FORMATS_JSON_READ_PARTS_H
#define SCT_FORMATS_JSON_READ_PARTS_H

#include "formats/json/input.h"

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
struct sct_pop_inputs sct_input_pop_inputs(struct sct_input *input, const json_t *object);

/* A timer's "call_times" and "series". Its "time" must have been read. */
void sct_input_history(struct sct_input *input, const json_t *object, struct sct_path *path);

/* "progress"; "timers"; and "processes" with "rows". */
void sct_input_progress(struct sct_input *input);
void sct_input_timers(struct sct_input *input);
void sct_input_ranks(struct sct_input *input);

#endif
