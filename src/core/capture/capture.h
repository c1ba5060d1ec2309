/* Taking a profile of the slots, while their threads go on. */
#ifndef SCT_CORE_CAPTURE_CAPTURE_H
#define SCT_CORE_CAPTURE_CAPTURE_H

#include "core/capture/state.h"

/* Fills an empty profile with names and facts, and `process` with the values. Nothing is folded.
 * Call it inside sct_try(). */
void sct_capture(const struct sct_capture_request *request, struct sct_profile *profile,
                 struct sct_process *process);

/* The interval that series need by now. */
double sct_capture_interval(void);

/* The threads that a report made now would number, and whether it would show them. */
int sct_capture_threads(bool *threaded);

#endif
