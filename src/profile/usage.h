/* From what each thread did to one rank's inputs of the POP efficiencies. */
#ifndef SCT_PROFILE_USAGE_H
#define SCT_PROFILE_USAGE_H

#include "profile/fold.h"

/* `totals` are those of one path, with the phases apart, and `time` is the rank's on it. The result
 * has 0 CPUs if the rank was not observed. */
struct sct_usage sct_usage_of(const struct sct_process *process, const sct_totals *totals,
                              double time);

#endif
