/* How a user names a timer by its path. */
#ifndef SCT_PROFILE_PATH_NAME_H
#define SCT_PROFILE_PATH_NAME_H

#include "profile/profile.h"

/* True if `name` is the timer's path, as in "total/step" or "total > step". Its context or
 * "(program)" may come first. */
bool sct_is_path_of(const struct sct_profile *timers, int timer, const char *name);

#endif
