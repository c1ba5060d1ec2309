/* Getting in ahead of MPI_Abort, which ends a rank with neither exit nor a signal that it can
 * catch. */
#ifndef SCT_SESSION_SNAPSHOTS_ABORTS_H
#define SCT_SESSION_SNAPSHOTS_ABORTS_H

/* Has `first` called before MPI aborts, from any language. Call it on a thread of the program's,
 * and again to reach libraries that were loaded since. */
void sct_aborts_precede(void (*first)(void));

#endif
