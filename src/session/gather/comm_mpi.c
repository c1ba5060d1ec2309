/* All calls go through PMPI, so that no profiler, ours included, takes them for the program's. */
#include "session/gather/comm.h"

#include "base/diagnostics.h"
#include "base/relocations.h"
#include "base/weak_mpi.h"

#include <string.h>
#include <sys/queue.h>
#include <time.h>

enum { PIECE = 1 << 16 };

struct sct_comm {
  enum { WORLD, IN_C, IN_FORTRAN, PRIVATE } held;
  MPI_Comm handle;
  int fortran_handle; /* converting it before MPI_Init would abort */
};

static struct sct_comm world = {.held = WORLD};

/* Stubs lack this call. Not inlined, so that no caller has read an address before it is bound. */
static __attribute__((noinline)) bool is_loaded(void) {
  static _Atomic bool loaded;
  void *volatile landmark = (void *)PMPI_Ibarrier;
  if (!loaded && (landmark || sct_bind_own_imports(SCT_MPI_SONAME))) loaded = true;
  return loaded;
}

enum sct_mpi_state sct_mpi_state(void) {
  if (!is_loaded()) return SCT_MPI_NOT_STARTED;
  int started = 0, finalized = 0;
  PMPI_Initialized(&started);
  PMPI_Finalized(&finalized);
  return finalized ? SCT_MPI_FINALIZED : started ? SCT_MPI_UP : SCT_MPI_NOT_STARTED;
}

bool sct_mpi_world_rank(int *rank, int *size) {
  if (sct_mpi_state() != SCT_MPI_UP) return false;
  PMPI_Comm_rank(MPI_COMM_WORLD, rank);
  PMPI_Comm_size(MPI_COMM_WORLD, size);
  return true;
}

char *sct_mpi_library(void) {
  char *version = sct_alloc(MPI_MAX_LIBRARY_VERSION_STRING + 1, 1);
  int length;
  PMPI_Get_library_version(version, &length);
  version[strcspn(version, "\n")] = '\0';
  return version;
}

/* Not MPI_Comm_dup, which would run the copy callbacks of the program's attributes. Nor may an
 * error of ours reach the program's handler, which a new communicator inherits. */
static MPI_Comm private_copy(MPI_Comm programs) {
  MPI_Errhandler handler;
  MPI_Group group;
  MPI_Comm copy;
  PMPI_Comm_get_errhandler(programs, &handler);
  PMPI_Comm_set_errhandler(programs, MPI_ERRORS_RETURN);
  PMPI_Comm_group(programs, &group);
  if (PMPI_Comm_create(programs, group, &copy) != MPI_SUCCESS) copy = MPI_COMM_NULL;
  PMPI_Group_free(&group);
  PMPI_Comm_set_errhandler(programs, handler);
  PMPI_Errhandler_free(&handler);
  return copy;
}

struct sct_comm *sct_comm_open(struct sct_comm *comm) {
  if (!comm || comm->held == PRIVATE) return comm;
  comm->handle = private_copy(comm->handle);
  comm->held = comm->handle == MPI_COMM_NULL ? IN_C : PRIVATE;
  if (comm->held == PRIVATE) return comm;
  sct_warn("MPI cannot make another communicator, so each rank reports its own timers; free some");
  return NULL;
}

struct sct_comm *sct_comm_usable(struct sct_comm *comm) {
  if (!comm || sct_mpi_state() != SCT_MPI_UP) return NULL;
  if (comm->held == PRIVATE) return comm;
  if (comm->held == WORLD) comm->handle = MPI_COMM_WORLD;
  if (comm->held == IN_FORTRAN) comm->handle = PMPI_Comm_f2c(comm->fortran_handle);
  if (comm->handle == MPI_COMM_WORLD && comm != &world) return sct_comm_usable(&world);
  if (!comm->handle || comm->handle == MPI_COMM_NULL) return NULL;
  int between_groups = 0;
  PMPI_Comm_test_inter(comm->handle, &between_groups);
  if (!between_groups) return comm;
  sct_misuse("a report cannot be reduced over an intercommunicator, so each rank reports its own "
             "timers; merge it with MPI_Intercomm_merge");
  comm->held = IN_C;
  comm->handle = MPI_COMM_NULL;
  return NULL;
}

static struct sct_comm *keep(struct sct_comm given) {
  struct sct_comm *usable = sct_comm_usable(&given);
  if (usable == &world) return &world;
  sct_comm_open(usable);
  struct sct_comm *comm = malloc(sizeof *comm);
  if (comm) *comm = given;
  if (!comm) sct_warn("memory ran out, so this rank cannot join the reports of a communicator");
  return comm;
}

struct sct_comm *sct_comm_keep(sct_comm_type handle) {
  if (!handle || (is_loaded() && handle == MPI_COMM_NULL)) return NULL;
  return keep((struct sct_comm){.held = IN_C, .handle = handle});
}

struct sct_comm *sct_comm_keep_fortran(int handle) {
  return keep((struct sct_comm){.held = IN_FORTRAN, .fortran_handle = handle});
}

struct sct_comm *sct_comm_world(void) {
  return &world;
}

struct sct_comm *sct_comm_adopt(int fortran_handle) {
  static struct sct_comm adopted;
  adopted = (struct sct_comm){.held = PRIVATE, .handle = PMPI_Comm_f2c(fortran_handle)};
  return &adopted;
}

/* The copy of MPI_COMM_WORLD stays: ranks may finalize libsct and start it again one by one. */
void sct_comm_free(struct sct_comm *comm) {
  if (!comm || comm == &world) return;
  if (comm->held == PRIVATE && sct_mpi_state() == SCT_MPI_UP) PMPI_Comm_free(&comm->handle);
  free(comm);
}

int sct_comm_rank(const struct sct_comm *comm) {
  int rank = 0;
  if (comm) PMPI_Comm_rank(comm->handle, &rank);
  return rank;
}

int sct_comm_size(const struct sct_comm *comm) {
  int size = 1;
  if (comm) PMPI_Comm_size(comm->handle, &size);
  return size;
}

/* MPI_UNDEFINED if `to` lacks it. */
static int translate(int rank, MPI_Comm from, MPI_Comm to) {
  int translated = MPI_UNDEFINED;
  MPI_Group own, other;
  PMPI_Comm_group(from, &own);
  PMPI_Comm_group(to, &other);
  PMPI_Group_translate_ranks(own, 1, &rank, other, &translated);
  PMPI_Group_free(&own);
  PMPI_Group_free(&other);
  return translated;
}

int sct_comm_leader(const struct sct_comm *comm) {
  int leader = comm ? translate(0, comm->handle, MPI_COMM_WORLD) : 0;
  return leader == MPI_UNDEFINED ? 0 : leader;
}

int sct_comm_rank_of(const struct sct_comm *comm, int world_rank) {
  int rank = comm == &world ? world_rank : translate(world_rank, MPI_COMM_WORLD, comm->handle);
  return rank == MPI_UNDEFINED ? -1 : rank;
}

static bool barrier_within(double seconds) {
  double deadline = PMPI_Wtime() + seconds;
  MPI_Request request;
  PMPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int done = 0;; nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL)) {
    PMPI_Test(&request, &done, MPI_STATUS_IGNORE);
    if (done || PMPI_Wtime() > deadline) return done;
  }
}

/* A barrier cannot be taken back, so a latecomer may pass the first although others have given up.
 * It cannot pass the second. */
bool sct_comm_all_come(double seconds) {
  enum { SECONDS_TO_CONFIRM = 30 };
  return barrier_within(seconds) && barrier_within(SECONDS_TO_CONFIRM);
}

void sct_comm_broadcast(struct sct_comm *comm, void *bytes, size_t size) {
  if (comm) PMPI_Bcast(bytes, (int)size, MPI_BYTE, 0, comm->handle);
}

void sct_comm_max(struct sct_comm *comm, int *values, int count) {
  if (comm) PMPI_Allreduce(MPI_IN_PLACE, values, count, MPI_INT, MPI_MAX, comm->handle);
}

static int piece_at(uint64_t offset, uint64_t size) {
  return size - offset < PIECE ? (int)(size - offset) : PIECE;
}

void sct_comm_send(struct sct_comm *comm, int to, const sct_bytes *bytes) {
  uint64_t size = bytes->count;
  PMPI_Send(&size, 1, MPI_UINT64_T, to, 0, comm->handle);
  for (uint64_t offset = 0; offset < size; offset += PIECE)
    PMPI_Send(bytes->at + offset, piece_at(offset, size), MPI_BYTE, to, 0, comm->handle);
}

bool sct_comm_receive(struct sct_comm *comm, int from, sct_bytes *bytes) {
  static unsigned char drain[PIECE];
  uint64_t size = 0;
  PMPI_Recv(&size, 1, MPI_UINT64_T, from, 0, comm->handle, MPI_STATUS_IGNORE);
  if (size > bytes->room) {
    free(bytes->at);
    bytes->at = malloc(size);
    bytes->room = bytes->at ? size : 0;
  }
  bytes->count = bytes->at ? size : 0;
  for (uint64_t offset = 0; offset < size; offset += PIECE)
    PMPI_Recv(bytes->at ? bytes->at + offset : drain, piece_at(offset, size), MPI_BYTE, from, 0,
              comm->handle, MPI_STATUS_IGNORE);
  return bytes->count == size;
}

/* A message that MPI may still be reading. */
struct posted {
  STAILQ_ENTRY(posted) link;
  MPI_Request request;
  char bytes[];
};
static STAILQ_HEAD(, posted) posted = STAILQ_HEAD_INITIALIZER(posted);

static void free_posted(bool wait) {
  for (struct posted *oldest; (oldest = STAILQ_FIRST(&posted)); free(oldest)) {
    int done = 0;
    do PMPI_Test(&oldest->request, &done, MPI_STATUS_IGNORE);
    while (wait && !done);
    if (!done) return;
    STAILQ_REMOVE_HEAD(&posted, link);
  }
}

void sct_comm_post(struct sct_comm *comm, int to, int lane, const void *bytes, size_t size) {
  struct posted *copy = malloc(sizeof *copy + size);
  /* MPI buffers the short ones, and the receiver of a long one is waiting for it. */
  if (!copy) {
    PMPI_Send(bytes, (int)size, MPI_BYTE, to, 1 + lane, comm->handle);
    return;
  }
  memcpy(copy->bytes, bytes, size);
  PMPI_Isend(copy->bytes, (int)size, MPI_BYTE, to, 1 + lane, comm->handle, &copy->request);
  STAILQ_INSERT_TAIL(&posted, copy, link);
  free_posted(false);
}

size_t sct_comm_collect(struct sct_comm *comm, int lane, void *bytes, size_t room) {
  int found = 0, size = 0;
  MPI_Status status;
  if (comm) PMPI_Iprobe(MPI_ANY_SOURCE, 1 + lane, comm->handle, &found, &status);
  if (!found) return 0;
  PMPI_Recv(bytes, (int)room, MPI_BYTE, status.MPI_SOURCE, 1 + lane, comm->handle, &status);
  PMPI_Get_count(&status, MPI_BYTE, &size);
  return (size_t)size;
}

void sct_comm_flush(struct sct_comm *comm) {
  if (comm) free_posted(true);
}
