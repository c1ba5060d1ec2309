/* Threads come and go, and all call timers, MPI and files, while the main thread opens OpenMP
 * regions and reports. It calls libgomp as GCC would, so that any compiler can build it. */
#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <sct.h>
#include <stdlib.h>
#include <unistd.h>

enum { WAVES = 3, THREADS = 3, ROUNDS = 20, TEAM = 3 };

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);
void GOMP_barrier(void);

static int rank;

static void use_files(void) {
  SCT_SCOPE("files");
  static const char block[100];
  char name[] = "data-XXXXXX";
  int descriptor = mkstemp(name), copy = dup(descriptor);
  if (write(copy, block, sizeof block) < 0) abort();
  close(copy);
  close(descriptor);
  FILE *stream = fopen(name, "a");
  if (!stream || fwrite(block, sizeof block, 1, stream) != 1 || fclose(stream) != 0) abort();
  unlink(name);
}

static void use_mpi(MPI_Comm comm) {
  SCT_SCOPE("messages");
  int out = rank, in, found;
  MPI_Request request;
  MPI_Recv_init(&in, 1, MPI_INT, !rank, 0, comm, &request);
  MPI_Start(&request);
  MPI_Iprobe(!rank, 1, comm, &found, MPI_STATUS_IGNORE);
  MPI_Send(&out, 1, MPI_INT, !rank, 0, comm);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  MPI_Allreduce(&out, &in, 1, MPI_INT, MPI_SUM, comm);
  if (in != 1) abort();
}

static void *take_part(void *comm) {
  for (int round = 0; round < ROUNDS; round++) {
    use_files();
    use_mpi(*(MPI_Comm *)comm);
  }
  return NULL;
}

static void in_team(void *unused) {
  SCT_SCOPE("team");
  sct_count(sct_new_counter("items"), 1);
  GOMP_barrier();
  use_files();
}

int main(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  if (provided != MPI_THREAD_MULTIPLE) abort();
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm comms[THREADS + 1];
  for (int i = 0; i <= THREADS; i++) MPI_Comm_dup(MPI_COMM_WORLD, &comms[i]);
  for (int wave = 0; wave < WAVES; wave++) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, take_part, &comms[i]);
    for (int round = 0; round < ROUNDS; round++) {
      GOMP_parallel(in_team, NULL, TEAM, 0);
      use_mpi(comms[THREADS]);
      if (round == 1) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
  }
  setenv("SCT_FILENAME", "last.json", 1);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  return MPI_Finalize();
}
