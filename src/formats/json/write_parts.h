/* The pieces that several sections of the JSON profile are made of. Each adds members to the
 * object that is open. */
#ifndef SCT_FORMATS_JSON_WRITE_PARTS_H
#define SCT_FORMATS_JSON_WRITE_PARTS_H

#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/efficiency.h"
#include "base/json.h"
#include "formats/json/layout.h"
#include "profile/view.h"

/* A list with an object for each `item` of an SCT_ARRAY. The block that follows adds its members,
 * and must not be left by a jump. */
#define SCT_JSON_EACH(json, key, item, array)                                                      \
  SCT_JSON_WITHIN(json, key, "[]", in_list_##item)                                                 \
  SCT_EACH (item, array) SCT_JSON_WITHIN(json, NULL, "{}", in_##item)
/* NOLINTBEGIN(bugprone-macro-parentheses): `open` is a declarator. */
#define SCT_JSON_WITHIN(json, key, brackets, open)                                                 \
  for (bool open = (sct_json_open(json, key, (brackets)[0]), true); open;                          \
       open = (sct_json_close(json, (brackets)[1]), false))
/* NOLINTEND(bugprone-macro-parentheses) */

void sct_json_fields(struct sct_json *json, const struct sct_field *fields, const void *from);
/* The same as an object of their own. */
void sct_json_record(struct sct_json *json, const char *key, const struct sct_field *fields,
                     const void *from);
/* An SCT_ARRAY as a list of such objects. */
#define SCT_JSON_LIST(json, key, fields, array)                                                    \
  sct_json_list(json, key, fields, (array).at, (array).count, sizeof *(array).at)
void sct_json_list(struct sct_json *json, const char *key, const struct sct_field *fields,
                   const void *first, size_t count, size_t size);

void sct_json_context(struct sct_json *json, const struct sct_profile *profile, int context);
/* With its context. */
void sct_json_path(struct sct_json *json, const struct sct_profile *profile, int path);
void sct_json_thread(struct sct_json *json, int thread);
/* Where the code is: its object, offset, file and line. */
void sct_json_place(struct sct_json *json, const struct sct_code *code);
void sct_json_counters(struct sct_json *json, const struct sct_profile *profile,
                       const sct_values *values);
/* "metrics": those from the number `first` on, if there are any. */
void sct_json_metrics(struct sct_json *json, const struct sct_profile *profile,
                      const sct_values *values, int first, bool with_counters);

void sct_json_spread(struct sct_json *json, const char *key, const struct sct_spread *spread);

void sct_json_efficiency(struct sct_json *json, const struct sct_efficiency *efficiency,
                         const struct sct_pop_inputs *inputs);
/* The list of one kind, if the timer has any; of call sites, those of `operation`. */
void sct_json_details(struct sct_json *json, const struct sct_path *path, enum sct_detail_kind kind,
                      const char *operation);

/* "call_times" and "series", if the timer has a history; and "progress", if there was any. */
void sct_json_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path);
void sct_json_progress(struct sct_json *json, const struct sct_profile *profile);

/* "verdict", "breakdown", "diagnosis" and "groups". A narrowed view has none of them. */
void sct_json_diagnosis(struct sct_json *json, const struct sct_profile *profile,
                        const struct sct_diagnosis *diagnosis);
/* "findings", "findings_method" and "findings_warnings". */
void sct_json_findings(struct sct_json *json, const struct sct_profile *profile,
                       const struct sct_findings *findings);

/* "processes" and "rows". False if memory ran out. */
bool sct_json_ranks(struct sct_json *json, const struct sct_view *view);

#endif
