/* The thread that saves snapshots: at intervals, on signals and at the end. Both functions are for
 * the program's threads, one at a time, and do nothing in a forked child. */
#ifndef SCT_SESSION_SNAPSHOTS_SAVER_H
#define SCT_SESSION_SNAPSHOTS_SAVER_H

#include "session/snapshots/store.h"

/* Call it again when more is known about the process's place: if that differs, the snapshots so
 * far are withdrawn. */
void sct_snapshots_start(const struct sct_snapshot_plan *plan);

/* Saves the last snapshot, or with `keep` false withdraws those so far. The slots may then be
 * freed. exit() saves the last one too. */
void sct_snapshots_stop(bool keep);

/* When a rank's next snapshot is due, in seconds since the start, after `now`. */
double sct_snapshot_due(const struct sct_snapshot_plan *plan, double now);

#endif
