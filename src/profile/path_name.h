/* How a user names a timer by its path. */
#ifndef SCT_PROFILE_PATH_NAME_H
#define SCT_PROFILE_PATH_NAME_H

#include "profile/profile.h"

/* True if `name` is the timer's path, as in "total/step" or "total > step". Its context or
 * "(program)" may come first. */
bool sct_is_path_of(const struct sct_profile *timers, int timer, const char *name);
/* The same for what --timer takes: a path, a name or a shell pattern. */
bool sct_timer_matches(const struct sct_profile *timers, int timer, const char *pattern);

/* As many as people read of a path. */
enum { SCT_NAMES_IN_LABEL = 8 };
/* "step > halo", after "ocean: " outside the default context, and without a leading "(program)".
 * Of more than `most` names, only the last are given. To be freed. */
char *sct_path_label(const struct sct_profile *timers, int timer, int most);

#endif
