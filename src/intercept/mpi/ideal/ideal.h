/* The ideal network: what the wrappers tell it. doc/efficiency.md has the model.
 *
 * Each message is preceded by a stamp, which holds the sender's clock, on a private communicator,
 * and each collective is followed by one of the same shape over the clocks. Two rules keep a
 * program from hanging. A rank that has lost its clock still sends its stamps and joins those
 * collectives, since others may not know. And nothing waits for a stamp until its message has
 * arrived, or for long. */
#ifndef SCT_INTERCEPT_MPI_IDEAL_IDEAL_H
#define SCT_INTERCEPT_MPI_IDEAL_IDEAL_H

#include "intercept/mpi/fortran.h"
#include "intercept/mpi/handles.h"

/* The same on all ranks. Unless it is set, call only the next two functions. */
extern bool sct_ideal_on SCT_HIDDEN;

/* For the end of MPI_Init, on the ranks that want it. It ends by itself in MPI_Finalize.
 * Preparing is the slow part of starting, and can be done ahead. */
void sct_ideal_prepare(void);
void sct_ideal_start(void);

#define SCT_LOST_BEYOND "the ideal network cannot follow ranks outside MPI_COMM_WORLD"
#define SCT_LOST_ERROR "the ideal network cannot follow an MPI call that returns an error"
#define SCT_LOST_FAULT_TOLERANCE                                                                   \
  "the ideal network cannot follow MPIX_Comm_agree or MPIX_Comm_shrink"
#define SCT_LOST_ISENDRECV "the ideal network cannot follow MPI_Isendrecv"
#define SCT_LOST_ONE_SIDED "the ideal network cannot follow MPI_Win_lock or MPI_Win_start"
#define SCT_LOST_PERSISTENT                                                                        \
  "the ideal network cannot follow persistent collectives or partitioned messages"
void sct_ideal_lose(const char *why);

/* Loses the clock. True if the call still did its part, so that other ranks count on ours. */
bool sct_ideal_failed(int error);

/* Point to point. A request of MPI_REQUEST_NULL stands for the blocking form, here and below. */
void sct_ideal_send(MPI_Comm comm, int to, int tag);
struct sct_sync_send *sct_ideal_send_synchronous(MPI_Comm comm, int to, int tag);
/* A large standard send is a synchronous one while it really blocks. NULL for a small one. */
struct sct_sync_send *sct_ideal_send_standard(MPI_Comm comm, int to, int tag, uint64_t bytes);
void sct_ideal_sent_synchronous(struct sct_sync_send *sync_send, MPI_Request request);
void sct_ideal_expect(MPI_Comm comm, int from, int tag);
void sct_ideal_received(MPI_Comm comm, const MPI_Status *status);
void sct_ideal_probed(MPI_Comm comm, const MPI_Status *status);
void sct_ideal_posted(MPI_Comm comm, int from, int tag, MPI_Request request);
void sct_ideal_cancelled(MPI_Request request);
void sct_ideal_freeing(MPI_Request request);

/* Before a wait or test. Gives the statuses to pass on, which are real ones if it needs them. */
void *sct_ideal_watch(int count, struct sct_requests requests, void *statuses);
/* After it: the first `count` requests are complete, or those at `indices`. */
void sct_ideal_completed(int count);
void sct_ideal_completed_some(int count, const void *indices, struct sct_indexing indexing);

enum sct_flow { SCT_ALL_TO_ALL, SCT_FROM_ROOT, SCT_TO_ROOT, SCT_UPWARDS, SCT_NEIGHBOURS };
void sct_ideal_collective(enum sct_flow flow, MPI_Comm comm, int root, MPI_Request request);

/* For a collective whose blocks all have one size. With no data, no rank waits for another. */
static inline void sct_ideal_uniform(uint64_t bytes, enum sct_flow flow, MPI_Comm comm, int root,
                                     MPI_Request request) {
  if (bytes || sct_known_comm(comm)->inter) sct_ideal_collective(flow, comm, root, request);
}

/* A new communicator, made by all ranks of `parent`, or by just its own ranks. */
void sct_ideal_derived(MPI_Comm parent, MPI_Comm comm);
void sct_ideal_joined(MPI_Comm comm);
/* Before the program frees a communicator, or with `disconnects` disconnects it. */
void sct_ideal_releasing(MPI_Comm comm, bool disconnects);

/* Windows and files, whose collectives name no communicator. */
struct sct_ideal_object {
  uint64_t handle;
  bool is_file, is_null;
};
#define SCT_WINDOW(win) ((struct sct_ideal_object){SCT_HANDLE(win), false, (win) == MPI_WIN_NULL})
#define SCT_FILE(file) ((struct sct_ideal_object){SCT_HANDLE(file), true, (file) == MPI_FILE_NULL})
void sct_ideal_opened(MPI_Comm comm, struct sct_ideal_object object);
void sct_ideal_together(struct sct_ideal_object object, MPI_Request request);
void sct_ideal_closing(struct sct_ideal_object object);

#endif
