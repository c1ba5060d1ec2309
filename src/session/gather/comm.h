/* Messages between ranks, by comm_mpi.c or comm_none.c. A NULL communicator is a lone process. */
#ifndef SCT_SESSION_GATHER_COMM_H
#define SCT_SESSION_GATHER_COMM_H

#include "profile/codec.h"
#include "sct.h"

#include <stdbool.h>

struct sct_comm;

enum sct_mpi_state { SCT_MPI_NOT_STARTED, SCT_MPI_UP, SCT_MPI_FINALIZED };
enum sct_mpi_state sct_mpi_state(void);
/* False unless MPI is up. */
bool sct_mpi_world_rank(int *rank, int *size);
/* The first line of the library's version, to be freed; NULL without MPI. */
char *sct_mpi_library(void);

/* These keep a handle for later. While MPI is up they open it, which is collective, unless
 * it is MPI_COMM_WORLD: that cannot be freed, and ranks may come to it one by one. */
struct sct_comm *sct_comm_keep(sct_comm_type handle);
struct sct_comm *sct_comm_keep_fortran(int handle);
struct sct_comm *sct_comm_world(void);
/* Takes over a communicator that is private already. There is room for one. */
struct sct_comm *sct_comm_adopt(int fortran_handle);
void sct_comm_free(struct sct_comm *comm);

/* `comm` if MPI is up and it is usable, else NULL. Only such a result may be passed below. */
struct sct_comm *sct_comm_usable(struct sct_comm *comm);
int sct_comm_rank(const struct sct_comm *comm);
int sct_comm_size(const struct sct_comm *comm);
/* The rank in MPI_COMM_WORLD of its rank 0. */
int sct_comm_leader(const struct sct_comm *comm);

/* Collective over MPI_COMM_WORLD, but false if a rank has not come within `seconds`. No collective
 * may then follow on it. */
bool sct_comm_all_come(double seconds);

/* Collective the first time: makes the private communicator that all below need. Returns `comm`,
 * or NULL if MPI cannot make one. */
struct sct_comm *sct_comm_open(struct sct_comm *comm);

/* Collective. */
void sct_comm_broadcast(struct sct_comm *comm, void *bytes, size_t size);
void sct_comm_max(struct sct_comm *comm, int *values, int count);

void sct_comm_send(struct sct_comm *comm, int to, const sct_bytes *bytes);
/* Replaces the contents of `bytes`. If there is no memory for a message, it is taken all the same,
 * so that its sender goes on, `bytes` is left empty, and the result is false. */
bool sct_comm_receive(struct sct_comm *comm, int from, sct_bytes *bytes);

/* Short messages that wait for nobody, in lanes that keep apart from each other and from those
 * above. Collecting gives the size of the next from any rank, or 0 if none is there. Flush once all
 * that were posted have been collected. A process alone has no lanes. */
void sct_comm_post(struct sct_comm *comm, int to, int lane, const void *bytes, size_t size);
size_t sct_comm_collect(struct sct_comm *comm, int lane, void *bytes, size_t room);
void sct_comm_flush(struct sct_comm *comm);
/* Negative if that rank of MPI_COMM_WORLD is not in it. */
int sct_comm_rank_of(const struct sct_comm *comm, int world_rank);

/* In MPI_COMM_WORLD if MPI is or was seen up, else as the launcher's variables say. False, with
 * rank 0 of 1, if neither tells. It calls MPI, so it is not for threads of our own. */
bool sct_job_rank(int *rank, int *size);

#endif
