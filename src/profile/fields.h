/* A description of each struct of the data model, field by field. Packing, copying and freeing walk
 * these tables, and so do the JSON writer and reader. A field that is in no table reaches neither
 * the root rank nor a snapshot. */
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
  SCT_IN_JSON = 1, /* a member of the JSON profile, under its key */
  SCT_PACKED = 2,
  SCT_OF_RANKS = 4, /* a sum over ranks, which is not packed beside a single rank */
  SCT_NOT_NULL = 8,
  SCT_UNLESS_ZERO = 16, /* JSON leaves it out if it is 0, false or empty */
  SCT_REQUIRED = 32,    /* in JSON */
};

/* How JSON holds a field, where that is not just as its type says. */
enum sct_json_form {
  SCT_AS_IT_IS,
  SCT_AS_WORD,        /* an enum, by its entry in `words` */
  SCT_AS_CLASS_LIMIT, /* a size class, by the largest size in it */
  SCT_AS_THREAD,      /* "thread" and "phase" */
  SCT_AS_MEMBERS,     /* a struct, whose members stand among those of its owner */
  SCT_AS_CODE,        /* likewise, with only what is known of that code */
  SCT_AS_SPREAD,      /* a spread over ranks, with its mean */
  SCT_AS_TOP_RANKS,   /* the list of a struct sct_top_ranks, as long as its count */
  SCT_AS_RANK_SET,
  SCT_AS_CPU_SET,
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
  size_t size;                    /* of the member, or of each struct */
  /* Works out the members of a struct that are not stored, once it has been read. May be NULL. */
  void (*complete)(void *object);
  enum sct_json_form form;
  const char *const *words; /* ends with NULL */
};

/* Each describes the struct of its name. */
extern const struct sct_field sct_run_fields[], sct_choices_fields[], sct_metric_fields[],
    sct_context_fields[], sct_host_fields[], sct_note_fields[], sct_path_fields[],
    sct_spread_fields[], sct_pop_inputs_fields[], sct_value_fields[], sct_bin_fields[],
    sct_operation_fields[], sct_operation_row_fields[], sct_process_fields[], sct_row_fields[],
    sct_profile_fields[], sct_snapshot_fields[], sct_detail_fields[], sct_rank_class_fields[],
    sct_history_fields[], sct_throughput_fields[], sct_frame_fields[], sct_delay_fields[],
    sct_replayed_fields[];

/* The structs of an SCT_FIELD_STRUCTS in `object`. */
struct sct_structs {
  char *at;
  size_t count;
};
struct sct_structs sct_structs_of(const struct sct_field *field, const void *object);
/* The same without those structs at the end of a fixed number of them that are all zeros. */
struct sct_structs sct_structs_in_use(const struct sct_field *field, const void *object);
/* Of a field in the form SCT_AS_TOP_RANKS. */
static inline struct sct_top_ranks *sct_top_ranks_in(const struct sct_field *field,
                                                     const void *object) {
  return (struct sct_top_ranks *)((char *)object + field->offset -
                                  offsetof(struct sct_top_ranks, at));
}
/* Appends a zeroed struct to a field that is an SCT_ARRAY, or takes the last one back. */
void *sct_structs_push(const struct sct_field *field, void *object);
void sct_structs_pop(const struct sct_field *field, void *object);
/* Frees every SCT_ARRAY in `object`, at any depth. */
void sct_free_lists(const struct sct_field *fields, const void *object);

#endif
