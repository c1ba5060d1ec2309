/* What the JSON profile's writer and reader share, beside profile/fields.h. */
#ifndef SCT_FORMATS_JSON_LAYOUT_H
#define SCT_FORMATS_JSON_LAYOUT_H

#include "profile/details.h"
#include "profile/fields.h"

#define SCT_PROFILE_FORMAT "sct-profile"
enum { SCT_PROFILE_VERSION = 1 };

/* By enum sct_attribute_type, and then NULL. */
extern const char *const sct_attribute_type_names[];

/* A row has these metrics in "spent", under the keys that they were released with. */
enum { SCT_SPENT_METRICS = SCT_USEFUL_CYCLES + 1 };
extern const char *const sct_spent_keys[SCT_SPENT_METRICS];

/* The members that hold a kind of detail, its name and its count. */
struct sct_detail_keys {
  const char *list, *name, *calls;
};
extern const struct sct_detail_keys sct_detail_keys[SCT_DETAIL_KINDS];

#endif
