/* What the wrappers tell the log: see hooks/log.h. Nothing here sends a message or waits.
 *
 * Only the thread that called MPI_Init is logged. Others still count their collectives and new
 * communicators, so that the ranks agree on the numbers of those. */
#ifndef SCT_INTERCEPT_MPI_LOG_LOG_H
#define SCT_INTERCEPT_MPI_LOG_LOG_H

#include "intercept/mpi/fortran.h"
#include "intercept/mpi/handles.h"

/* While it is NULL, call only the next function. */
extern struct sct_shared_log *sct_log SCT_HIDDEN;
/* For the end of MPI_Init, and for the end of the program. */
void sct_log_start(void);
void sct_log_stop(void);

extern _Thread_local bool sct_is_logged_thread SCT_TLS_MODEL SCT_HIDDEN;

static inline bool sct_log_is_open(void) { return sct_is_logged_thread && sct_log->is_open; }

SCT_ALWAYS_INLINE void sct_log_note(struct sct_log_entry entry) {
  if (sct_log_is_open()) sct_log_add(sct_log, entry);
}

void sct_log_unfollowed(void);

/* MPI_REQUEST_NULL stands for the blocking form, in all that follows. */
static inline uint64_t sct_logged_request(MPI_Request request) {
  return request == MPI_REQUEST_NULL ? 0 : SCT_HANDLE(request);
}

/* The request waits for no other rank. */
void sct_log_empty(MPI_Request request);

/* messages.c. It is all that a persistent request needs to keep, as its communicator may go. */
struct sct_envelope {
  enum { SCT_TO_NOBODY, SCT_TO_PARTNER, SCT_TO_STRANGER, SCT_FROM_ANY } reach;
  union {
    int partner;          /* in MPI_COMM_WORLD */
    unsigned freed_comms; /* with SCT_FROM_ANY: see sct_freed_comms_like */
  };
  uint64_t channel; /* with SCT_FROM_ANY, the identity of `comm` */
  MPI_Comm comm;
};
struct sct_envelope sct_envelope_of(MPI_Comm comm, int partner, int tag);

enum sct_send_kind { SCT_STANDARD_SEND, SCT_SYNCHRONOUS_SEND, SCT_BUFFERED_OR_READY_SEND };
void sct_log_send_of(const struct sct_envelope *envelope, enum sct_send_kind kind, uint64_t bytes,
                     MPI_Request request);
void sct_log_send(MPI_Comm comm, int to, int tag, enum sct_send_kind kind, uint64_t bytes,
                  MPI_Request request);
void sct_log_probed(MPI_Comm comm, const MPI_Status *status);

/* requests.c. */
void sct_log_receive_of(const struct sct_envelope *envelope, MPI_Request request);
void sct_log_posted(MPI_Comm comm, int from, int tag, MPI_Request request);
void sct_log_received(MPI_Comm comm, const MPI_Status *status);
/* Its request gets no status, so a wildcard cannot be followed. */
void sct_log_posted_with_send(MPI_Comm comm, int from, int tag, MPI_Request request);
void sct_log_cancelling(MPI_Request request);
void sct_log_freeing(MPI_Request request);
/* Before a wait or test. Gives the statuses to pass on, which are real ones if it needs them. */
void *sct_log_watch(int count, struct sct_requests requests, void *statuses);
/* After it: the first `count` requests are complete, or those at `indices`. */
void sct_log_completed(int count);
void sct_log_completed_some(int count, const void *indices, struct sct_indexing indexing);

/* collectives.c. */
enum sct_flow { SCT_ALL_TO_ALL, SCT_FROM_ROOT, SCT_TO_ROOT, SCT_UPWARDS };
void sct_log_collective(enum sct_flow flow, MPI_Comm comm, int root, MPI_Request request);
void sct_log_neighbours(MPI_Comm comm, uint64_t bytes, MPI_Request request);

/* A new communicator is made by all ranks of `parent`, or by just its own ranks. A
 * promised one is that of MPI_Comm_idup, which may not be used yet. */
void sct_log_derived(MPI_Comm parent, MPI_Comm comm);
void sct_log_promised(MPI_Comm parent, MPI_Comm comm, MPI_Request request);
void sct_log_joined(MPI_Comm comm);

/* For a collective whose blocks all have one size. With no data, no rank waits for another. */
static inline void sct_log_uniform(uint64_t bytes, enum sct_flow flow, MPI_Comm comm, int root,
                                   MPI_Request request) {
  if (bytes || sct_known_comm(comm)->inter)
    sct_log_collective(flow, comm, root, request);
  else
    sct_log_empty(request);
}

/* Windows and files, whose collectives name no communicator. */
struct sct_logged_object {
  uint64_t handle;
  bool is_file, is_null;
};
#define SCT_WINDOW(win) ((struct sct_logged_object){SCT_HANDLE(win), false, (win) == MPI_WIN_NULL})
#define SCT_FILE(file) ((struct sct_logged_object){SCT_HANDLE(file), true, (file) == MPI_FILE_NULL})
void sct_log_opened(MPI_Comm comm, struct sct_logged_object object);
void sct_log_together(struct sct_logged_object object, MPI_Request request);
void sct_log_closing(struct sct_logged_object object);

#endif
