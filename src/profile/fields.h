/* A description of each struct of the data model, field by field. Packing and copying walk these
 * tables, and so do the JSON writer and reader for the plain members. A field that is in no table
 * reaches neither the root rank nor a snapshot. */
#ifndef SCT_PROFILE_FIELDS_H
#define SCT_PROFILE_FIELDS_H

#include "profile/snapshot.h"

/* The numbers are in snapshots. */
enum sct_field_type {
  SCT_FIELD_REAL,
  SCT_FIELD_INT,
  SCT_FIELD_COUNT,
  SCT_FIELD_FLAG,
  SCT_FIELD_TEXT,
  SCT_FIELD_STRUCTS, /* an SCT_ARRAY, or `most` structs in place */
};

enum sct_field_flag {
  SCT_IN_JSON = 1, /* a plain member of the JSON profile, under its key */
  SCT_PACKED = 2,
  SCT_OF_RANKS = 4, /* a sum over ranks, which is not packed beside a single rank */
  SCT_NOT_NULL = 8,
};

/* The list that an int is an index of. -1 is allowed if `least` is. */
enum sct_reference { SCT_NO_REFERENCE, SCT_TO_METRIC, SCT_TO_CONTEXT, SCT_TO_PATH };

struct sct_field {
  const char *key; /* NULL at the end of a table. Snapshots hold it, so it never changes */
  enum sct_field_type type;
  size_t offset;
  int flags;
  int least, most; /* of an int; a real in JSON may be negative only if `least` is */
  enum sct_reference reference;
  const struct sct_field *fields; /* of each struct */
  size_t size;
};

/* Each describes the struct of its name. */
extern const struct sct_field sct_run_fields[], sct_choices_fields[], sct_metric_fields[],
    sct_context_fields[], sct_host_fields[], sct_note_fields[], sct_path_fields[],
    sct_spread_fields[], sct_usage_fields[], sct_value_fields[], sct_bin_fields[],
    sct_rank_time_fields[], sct_process_fields[], sct_row_fields[], sct_profile_fields[],
    sct_snapshot_fields[], sct_detail_fields[], sct_rank_kind_fields[], sct_call_fields[],
    sct_history_fields[], sct_throughput_fields[];

/* The structs of an SCT_FIELD_STRUCTS in `object`. */
struct sct_structs {
  char *at;
  size_t count;
};
struct sct_structs sct_structs_of(const struct sct_field *field, const void *object);
/* The same without those structs at the end of a fixed number of them that are all zeros. */
struct sct_structs sct_structs_in_use(const struct sct_field *field, const void *object);
/* Appends a zeroed struct to a field that is an SCT_ARRAY, or takes the last one back. */
void *sct_structs_push(const struct sct_field *field, void *object);
void sct_structs_pop(const struct sct_field *field, void *object);

#endif
