/* Narrowing a stored profile to the part that a user asked for. */
#ifndef SCT_PROFILE_SELECT_H
#define SCT_PROFILE_SELECT_H

#include "profile/profile.h"
#include "profile/view.h"

/* Keeps these ranks and threads, or all for an empty set, and sums up again. It needs the detail of
 * the ranks. */
void sct_select_ranks(struct sct_stored *stored, const sct_number_set *ranks,
                      const sct_number_set *threads);

/* Keeps the timers that a name, path or shell pattern matches, or all if there are none, with what
 * lies under them to `depth` levels in all. Returns a pattern that matched nothing, or NULL. */
typedef SCT_ARRAY(const char *) sct_patterns;
const char *sct_select_timers(struct sct_stored *stored, const sct_patterns *patterns, int depth);

/* Makes the classic report's table again, after the profile's choices have changed. */
void sct_select_reduced_rows(struct sct_stored *stored);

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
