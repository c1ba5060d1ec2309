/* The plain members of the JSON profile, in tables that its writer and its reader share. */
#ifndef SCT_PROFILE_FIELDS_H
#define SCT_PROFILE_FIELDS_H

#include "profile/process.h"

#define SCT_PROFILE_FORMAT "sct-profile"
enum { SCT_PROFILE_VERSION = 1 };

struct sct_field {
  const char *key; /* NULL at the end of a table */
  enum { SCT_FIELD_REAL, SCT_FIELD_INT, SCT_FIELD_COUNT, SCT_FIELD_FLAG, SCT_FIELD_TEXT } type;
  size_t offset;
  int least, most; /* of an int; a real may be negative only if `least` is */
};

/* Each describes the struct of its name. */
extern const struct sct_field sct_run_fields[], sct_choices_fields[], sct_counter_fields[],
    sct_context_fields[], sct_host_fields[], sct_note_fields[], sct_path_fields[],
    sct_spread_fields[], sct_usage_fields[], sct_tally_fields[], sct_bin_fields[],
    sct_rank_time_fields[], sct_process_fields[], sct_row_fields[];

/* By enum sct_activity, and by enum sct_attribute_type. */
extern const char *const sct_activity_keys[SCT_ACTIVITIES];
extern const char *const sct_attribute_type_names[SCT_STRING + 1];

#endif
