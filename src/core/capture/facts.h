/* The part of a profile that is not timers: the run, its attributes and its warnings. */
#ifndef SCT_CORE_CAPTURE_FACTS_H
#define SCT_CORE_CAPTURE_FACTS_H

#include "profile/process.h"

/* The run's time ends at `until`, in ticks, which must be the instant up to which running timers
 * are counted. See struct sct_capture_request for the two flags. */
void sct_capture_facts(struct sct_profile *profile, struct sct_process *process, uint64_t until,
                       bool from_outside, bool keep_warnings);

/* The batch system's id of the job, or NULL. Only the first call reads the environment. */
const char *sct_batch_job(void);

#endif
