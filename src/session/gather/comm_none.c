#include "session/gather/comm.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter) */

enum sct_mpi_state sct_mpi_state(void) { return SCT_MPI_NOT_STARTED; }
bool sct_mpi_world_rank(int *rank, int *size) { return false; }
char *sct_mpi_library(void) { return NULL; }

struct sct_comm *sct_comm_keep(sct_comm_type handle) {
  return NULL;
}
struct sct_comm *sct_comm_keep_fortran(int handle) {
  return NULL;
}
struct sct_comm *sct_comm_world(void) {
  return NULL;
}
struct sct_comm *sct_comm_adopt(int fortran_handle) {
  return NULL;
}
void sct_comm_free(struct sct_comm *comm) {}

struct sct_comm *sct_comm_usable(struct sct_comm *comm) {
  return NULL;
}
int sct_comm_rank(const struct sct_comm *comm) { return 0; }
int sct_comm_size(const struct sct_comm *comm) { return 1; }
int sct_comm_leader(const struct sct_comm *comm) { return 0; }

bool sct_comm_all_come(double seconds) { return true; }
struct sct_comm *sct_comm_open(struct sct_comm *comm) {
  return NULL;
}
void sct_comm_broadcast(struct sct_comm *comm, void *bytes, size_t size) {}
void sct_comm_max(struct sct_comm *comm, int *values, int count) {}
void sct_comm_send(struct sct_comm *comm, int to, const sct_bytes *bytes) {}
bool sct_comm_receive(struct sct_comm *comm, int from, sct_bytes *bytes) { return true; }

void sct_comm_post(struct sct_comm *comm, int to, int lane, const void *bytes, size_t size) {}
size_t sct_comm_collect(struct sct_comm *comm, int lane, void *bytes, size_t room) { return 0; }
void sct_comm_flush(struct sct_comm *comm) {}
int sct_comm_rank_of(const struct sct_comm *comm, int world_rank) { return -1; }

/* NOLINTEND(misc-unused-parameters, readability-non-const-parameter) */
