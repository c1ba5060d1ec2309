/* What timers gained from one snapshot to the next, so that a single file tells where time is
 * going now. */
#ifndef SCT_SESSION_SNAPSHOTS_GAINS_H
#define SCT_SESSION_SNAPSHOTS_GAINS_H

#include "profile/snapshot.h"

/* A rank's totals by timer name. All zeros is that of a rank that has just started. */
struct sct_name_totals {
  struct sct_names names;
  SCT_ARRAY(struct sct_gain) of_name;
  double elapsed;
};

void sct_name_totals_free(struct sct_name_totals *totals);

/* Sets the snapshot's window and gains, and fills the empty `now` for the next time. */
void sct_snapshot_set_gains(struct sct_snapshot *snapshot, const struct sct_name_totals *before,
                            struct sct_name_totals *now);

#endif
