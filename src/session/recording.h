/* What the core records: that follows from the settings and from the program's own choices. The
 * caller holds the session's lock. */
#ifndef SCT_SESSION_RECORDING_H
#define SCT_SESSION_RECORDING_H

#include "settings/settings.h"

/* What the sct_set_* calls choose in place of a variable. */
enum sct_choice {
  SCT_CHOICE_OF_CALLSTATS,
  SCT_CHOICE_OF_NESTING,
  SCT_CHOICE_OF_EVENTS,
  SCT_CHOICES
};
/* It may come before sct_init. SCT_UNSET takes a choice back. */
void sct_recording_choose(enum sct_choice choice, int value);

void sct_recording_apply(const struct sct_settings *settings, bool wrapped_by_run, bool forked);

/* Redirects pthread_cancel, dlclose and the calls about signals. Only the first call does anything.
 */
void sct_sampler_calls_redirect(void);

#endif
