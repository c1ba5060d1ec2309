/* Persistent requests: MPI_Start moves the message, but only MPI_X_init saw its description. */
#ifndef SCT_INTERCEPT_MPI_PERSISTENT_H
#define SCT_INTERCEPT_MPI_PERSISTENT_H

#include "intercept/mpi/log/log.h"

#include <stdint.h>

enum sct_persistent_kind {
  SCT_SEND = SCT_STANDARD_SEND,
  SCT_SSEND = SCT_SYNCHRONOUS_SEND,
  SCT_BSEND = SCT_BUFFERED_OR_READY_SEND,
  SCT_RECEIVE,
  SCT_COLLECTIVE
};

void sct_persistent_add(MPI_Request request, enum sct_persistent_kind kind, MPI_Comm comm,
                        int partner, int tag, uint64_t bytes);
void sct_persistent_remove(MPI_Request request);

/* These go around MPI_Start. The second takes what the first gave, and gives the bytes of all the
 * requests and the size of their largest communicator. */
struct sct_persistent *sct_persistent_starting(int count, struct sct_requests requests);
uint64_t sct_persistent_started(struct sct_persistent *started, struct sct_requests requests,
                                int error, int *peers);

#endif
