/* The profile's timeline of a replayed window, as one more process of a trace. */
#ifndef SCT_FORMATS_PERFETTO_WINDOW_H
#define SCT_FORMATS_PERFETTO_WINDOW_H

#include "base/json.h"
#include "profile/profile.h"

/* Adds the event that names a track, or with a `track` of 0 its process. Frees `name`. */
void sct_trace_name(struct sct_json *json, int process, int track, char *name);

/* Adds events to the open list, or none if the profile has no timeline to show. Its tracks are
 * numbered from `last_track` + 1. */
void sct_trace_window(struct sct_json *json, const struct sct_profile *profile, int last_track);

#endif
