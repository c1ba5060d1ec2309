/* The parts of a capture that have files of their own. */
#ifndef SCT_CORE_CAPTURE_PARTS_H
#define SCT_CORE_CAPTURE_PARTS_H

#include "core/capture/state.h"
#include "core/timers/slot_state.h"
#include "profile/process.h"
#include "sources/cpu_timer.h"

#define SCT_SAMPLING_PERIOD (SCT_SAMPLING_PERIOD_NS * 1e-9)

/* Turns the tallies into operations, details and values. */
void sct_take_tallies(struct sct_capture_state *capture);
/* After the two others. */
void sct_take_stacks(struct sct_capture_state *capture);
/* Fills in the request's log, if it has one. */
void sct_take_log(struct sct_capture_state *capture);
/* What the samples do not tell: their period, the time that they missed, and why. */
void sct_take_sampling(struct sct_capture_state *capture);

/* It collects the last records, so it comes before the tallies are taken. */
void sct_take_gpu_time(struct sct_capture_state *capture);

/* `row` has been filled from `state`. `interval` is that of the other ranks' series. */
void sct_capture_history(const struct sct_slot *slot, const struct sct_slot_state *state, int rank,
                         double interval, struct sct_row *row);

/* The last long calls of each thread, if the capture is for a snapshot. */
void sct_take_recent_calls(struct sct_capture_state *capture);

/* The run's time ends at `until`, in ticks, which must be the instant up to which running timers
 * are counted. See struct sct_capture_request for the two flags. */
void sct_capture_facts(struct sct_profile *profile, struct sct_process *process, uint64_t until,
                       bool from_outside, bool keep_warnings);

/* The batch system's id of the job, or NULL. Only the first call reads the environment. */
const char *sct_batch_job(void);

#endif
