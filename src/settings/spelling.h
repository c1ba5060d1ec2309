/* Settings as people type them. */
#ifndef SCT_SETTINGS_SPELLING_H
#define SCT_SETTINGS_SPELLING_H

#include <stdbool.h>
#include <stddef.h>

/* A part of a string. */
struct sct_span {
  const char *at;
  size_t length;
};

struct sct_span sct_span_of(const char *text);

/* Without the blanks and quotes around it. */
struct sct_span sct_unquoted(struct sct_span text);

/* How many edits turn one word into the other, leaving aside letter case, '-' for '_', and the
 * prefixes SCT_ and SCT_SP_. */
int sct_word_distance(struct sct_span typed, const char *word);

#endif
