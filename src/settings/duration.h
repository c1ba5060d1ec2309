/* Lengths of time as people type them. */
#ifndef SCT_SETTINGS_DURATION_H
#define SCT_SETTINGS_DURATION_H

#include "settings/spelling.h"

/* The seconds in "90", "0,5", "500ms", "10 sec", "1h 30min" or "01:30:00", in any letter case and
 * any locale. Negative if `typed` is none of these. */
double sct_parse_duration(struct sct_substring typed);

#endif
