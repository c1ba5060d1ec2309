/* On 2 ranks, makes calls whose sizes test_mpi_wrappers.py knows, and checks what they do. */
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <sct.h>

#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE

static int rank, in[64], out[64], errors_handled;

static void messages(void) {
  MPI_Request request;
  if (rank == 0) MPI_Send(in, 3, MPI_INT, 1, 0, WORLD);
  if (rank == 1) MPI_Recv(out, 64, MPI_INT, 0, 0, WORLD, IGNORE);
  MPI_Ssend(in, 3, MPI_INT, MPI_PROC_NULL, 0, WORLD);
  MPI_Sendrecv(in, 1 + rank, MPI_INT, !rank, 0, out, 64, MPI_INT, !rank, 0, WORLD, IGNORE);
  if (rank == 0) MPI_Send_init(in, 5, MPI_INT, 1, 0, WORLD, &request);
  if (rank == 1) MPI_Recv_init(out, 5, MPI_INT, 0, 0, WORLD, &request);
  for (int i = 0; i < 3; i++) MPI_Start(&request), MPI_Wait(&request, IGNORE);
  MPI_Request_free(&request);
}

/* Every argument that MPI calls insignificant is one that must not be looked at. */
static void collectives(void) {
  const int counts[] = {1, 3}, places[] = {0, 1};
  out[0] = rank + 1;
  MPI_Allreduce(MPI_IN_PLACE, out, 2, MPI_INT, MPI_SUM, WORLD);
  assert(out[0] == 3);
  MPI_Allgather(MPI_IN_PLACE, 99, MPI_DATATYPE_NULL, out, 3, MPI_INT, WORLD);
  if (rank == 0) {
    MPI_Gather(MPI_IN_PLACE, 99, MPI_DATATYPE_NULL, out, 2, MPI_INT, 0, WORLD);
    MPI_Scatterv(in, counts, places, MPI_INT, MPI_IN_PLACE, 99, MPI_DATATYPE_NULL, 0, WORLD);
  } else {
    MPI_Gather(in, 2, MPI_INT, NULL, 99, MPI_DATATYPE_NULL, 0, WORLD);
    MPI_Scatterv(NULL, NULL, NULL, MPI_DATATYPE_NULL, out, 3, MPI_INT, 0, WORLD);
  }
  MPI_Alltoallw(MPI_IN_PLACE, NULL, NULL, NULL, out, (int[]){2, 2}, (int[]){0, 16},
                (MPI_Datatype[]){MPI_DOUBLE, MPI_DOUBLE}, WORLD);

  MPI_Comm inter;
  MPI_Intercomm_create(MPI_COMM_SELF, 0, WORLD, !rank, 0, &inter);
  if (rank == 0) MPI_Scatter(in, 4, MPI_INT, NULL, 99, MPI_DATATYPE_NULL, MPI_ROOT, inter);
  if (rank == 1) MPI_Scatter(NULL, 99, MPI_DATATYPE_NULL, out, 4, MPI_INT, 0, inter);
  MPI_Comm_free(&inter);
}

static void reused_handles(void) {
  for (int i = 0; i < 4; i++) {
    MPI_Datatype type;
    MPI_Comm comm;
    MPI_Type_contiguous(1 << i, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Comm_split(WORLD, i % 2 ? 0 : rank, 0, &comm);
    MPI_Bcast(out, 1, type, 0, comm);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
  }
}

static void windows_and_files(void) {
  MPI_Win window;
  int *memory;
  MPI_Win_allocate(64, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  MPI_Win_fence(0, window);
  MPI_Put(in, 2, MPI_INT, !rank, 0, 2, MPI_INT, window);
  MPI_Fetch_and_op(in, out, MPI_INT, !rank, 8, MPI_SUM, window);
  MPI_Win_fence(0, window);
  MPI_Win_free(&window);

  MPI_File file;
  MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at_all(file, 24LL * rank, in, 6, MPI_INT, IGNORE);
  MPI_File_close(&file);
}

static void handle_error(MPI_Comm *comm, int *error, ...) { errors_handled++; }

/* Returns how many of them returned an error. */
static int wrong_calls(MPI_Errhandler handler) {
  MPI_Comm_set_errhandler(WORLD, handler);
  MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
  int failed = MPI_Send(in, 1, MPI_DATATYPE_NULL, 0, 0, WORLD) != MPI_SUCCESS;
  failed += MPI_Send(in, 1, MPI_INT, 7, 0, WORLD) != MPI_SUCCESS;
  failed += MPI_Send(in, 1, MPI_INT, 0, 0, MPI_COMM_NULL) != MPI_SUCCESS;
  failed += MPI_Bcast(in, 1, MPI_INT, 7, WORLD) != MPI_SUCCESS;
  return failed;
}

static void errors(void) { assert(wrong_calls(MPI_ERRORS_RETURN) == 4); }

/* What a call returns after a handler is up to the MPI: since 4.3, MPICH returns MPI_SUCCESS. */
static void handled_errors(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(handle_error, &handler);
  wrong_calls(handler);
  assert(errors_handled == 4);
}

static void *talk_to_self(void *tag) {
  sct_start(sct_timer("threads"));
  for (int i = 0; i < 200; i++) {
    int mine[4] = {0}, copy[4];
    MPI_Datatype type;
    MPI_Type_contiguous(1 + *(int *)tag, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Sendrecv(mine, 1, type, rank, *(int *)tag, copy, 1, type, rank, *(int *)tag, WORLD, IGNORE);
    MPI_Type_free(&type);
  }
  sct_stop(sct_timer("threads"));
  return NULL;
}

static void threads(void) {
  pthread_t started[3];
  int tags[] = {0, 1, 2};
  for (int i = 0; i < 3; i++) pthread_create(&started[i], NULL, talk_to_self, &tags[i]);
  for (int i = 0; i < 3; i++) pthread_join(started[i], NULL);
}

#define TIMED(part) (sct_start(sct_timer(#part)), part(), sct_stop(sct_timer(#part)))

int main(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  assert(provided == MPI_THREAD_MULTIPLE);
  MPI_Comm_rank(WORLD, &rank);
  sct_init(0, "calls", WORLD);
  TIMED(messages), TIMED(collectives), TIMED(reused_handles), TIMED(windows_and_files);
  TIMED(errors), TIMED(handled_errors);
  threads();
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return MPI_Finalize();
}
