/* Settings as people type them. */
#ifndef SCT_SETTINGS_SPELLING_H
#define SCT_SETTINGS_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* It need not end in a NUL. */
struct sct_substring {
  const char *at;
  size_t length;
};

struct sct_substring sct_as_substring(const char *text);

/* Without the blanks and quotes around it. */
struct sct_substring sct_unquoted(struct sct_substring text);

/* How many edits turn one word into the other, leaving aside letter case, '-' for '_', and the
 * prefixes SCT_ and SCT_SP_. */
int sct_word_distance(struct sct_substring typed, const char *word);

/* The seconds in "90", "0,5", "500ms", "10 sec", "1h 30min" or "01:30:00", in any letter case and
 * any locale. Negative if `typed` is none of these. */
double sct_parse_duration(struct sct_substring typed);

#endif
