/* Makes sure that the ranks which the roll call found are all still there. */
#ifndef SCT_INTERCEPT_MPI_ROLL_HANDSHAKE_H
#define SCT_INTERCEPT_MPI_ROLL_HANDSHAKE_H

#include "intercept/mpi/roll/tree.h"

/* Between the ranks that hold the answers. If one of them does not come, it fails on all. */
bool sct_roll_shake_hands(const struct sct_roll *roll);

#endif
