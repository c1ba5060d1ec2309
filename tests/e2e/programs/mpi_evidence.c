/* Jobs that leave one kind of evidence each. The first argument names the job. */
#include "../../machine/work.h"

#include <fcntl.h>
#include <mpi.h>
#include <sct.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int rank;
static char block[1 << 20];

static void talk(int colour, int calls) {
  MPI_Comm comm;
  MPI_Comm_split(MPI_COMM_WORLD, colour, rank, &comm);
  for (int i = 0; i < calls; i++) MPI_Barrier(comm);
  MPI_Comm_free(&comm);
}

static void work(void) { compute(0.01); }

static void doze(void) { usleep(10000); }

/* Every poll misses, unless a message was sent before. */
static void poll_around(const char *name, void (*between)(void)) {
  SCT_SCOPE(name);
  for (int i = 0, found; i <= 10; i++) {
    if (i) between();
    SCT_SCOPE("poll");
    MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
}

/* The epoch stays open until this rank has accessed its own window. */
static void poll_window(void) {
  void *base;
  MPI_Win window;
  MPI_Group self;
  MPI_Win_allocate(8, 1, MPI_INFO_NULL, MPI_COMM_SELF, &base, &window);
  MPI_Comm_group(MPI_COMM_SELF, &self);
  MPI_Win_post(self, 0, window);
  {
    SCT_SCOPE("window");
    for (int i = 0, done; i <= 10; i++) {
      if (i) doze();
      MPI_Win_test(window, &done);
    }
  }
  MPI_Win_start(self, 0, window);
  MPI_Win_complete(window);
  MPI_Win_wait(window);
  MPI_Group_free(&self);
  MPI_Win_free(&window);
}

static void doze_and_meet(void) {
  doze();
  MPI_Barrier(MPI_COMM_SELF);
}

static void work_and_doze(void) {
  work();
  doze();
}

static void meet_and_doze(void) {
  MPI_Barrier(MPI_COMM_SELF);
  doze();
}

/* The machine's disk takes as long for this as a doze. */
static void write_block(void) {
  int file = open("block", O_CREAT | O_WRONLY, 0600);
  if (pwrite(file, block, 100000, 0) < 0) abort();
  close(file);
}

static void pause_and_doze(void) {
  sct_pause();
  doze();
  sct_resume();
  doze();
}

static void find_around_dozes(void) {
  MPI_Request request;
  MPI_Isend(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, &request);
  MPI_Probe(rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  poll_around("finds", doze);
  MPI_Recv(NULL, 0, MPI_INT, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static void start_between_polls(void) {
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  doze();
  SCT_SCOPE("begins");
  sct_count(sct_new_counter("items"), 1);
  usleep(2000);
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void poll_in_region(void) {
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#pragma omp master
#endif
  poll_around("sleeps", doze);
}

static jmp_buf recovery;

static void jump_back(MPI_Comm *comm, int *error, ...) {
  (void)comm, (void)error;
  longjmp(recovery, 1);
}

static void jump_out_of_a_call(void) {
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(jump_back, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  MPI_Errhandler_free(&handler);
  if (!setjmp(recovery)) MPI_Send(block, 1, MPI_CHAR, 99, 0, MPI_COMM_WORLD);
  work();
}

static void use_file(void) {
  SCT_SCOPE("file");
  MPI_File file;
  MPI_File_open(MPI_COMM_WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at(file, rank * 3000L, block, 3000, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_read_at_all(file, rank * 3000L, block, 1000, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
}

static void send_early(const char *form, int bytes) {
  MPI_Barrier(MPI_COMM_WORLD);
  SCT_SCOPE(form);
  MPI_Request request;
  if (rank == 1) {
    usleep(300000);
    MPI_Recv(block, bytes, MPI_CHAR, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return;
  }
  if (strcmp(form, "isend") == 0) {
    MPI_Isend(block, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
  } else if (strcmp(form, "sendrecv") == 0) {
    MPI_Sendrecv(block, bytes, MPI_CHAR, 1, 0, NULL, 0, MPI_CHAR, MPI_PROC_NULL, 0, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
  } else {
    MPI_Send(block, bytes, MPI_CHAR, 1, 0, MPI_COMM_WORLD);
  }
  /* However late the receiver's clock is, it gets here inside this timer. */
  usleep(400000);
  MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv) {
  const char *job = argv[1];
  int whole = strcmp(job, "around") == 0 ? sct_new_timer("whole") : -1;
  if (whole >= 0) sct_start(whole);
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(job, "ensemble") == 0) talk(0, 4), talk(rank, 9), talk(rank / 2, 5);
  if (strcmp(job, "grid") == 0) talk(rank / 2, 5), talk(rank % 2, 5);
  if (strcmp(job, "file") == 0) use_file();
  if (strcmp(job, "polls") == 0) {
    poll_around("sleeps", doze);
    poll_around("works", work);
    poll_around("both", work_and_doze);
  }
  if (strcmp(job, "interruptions") == 0) {
    poll_around("meets", doze_and_meet);
    poll_around("met", meet_and_doze);
    poll_around("writes", write_block);
    poll_around("pauses", pause_and_doze);
    find_around_dozes();
    start_between_polls();
  }
  if (strcmp(job, "region") == 0) poll_in_region();
  if (strcmp(job, "works") == 0) poll_around("works", work);
  if (strcmp(job, "window") == 0) poll_window();
  if (strcmp(job, "jump") == 0) jump_out_of_a_call();
  if (strcmp(job, "late") == 0) {
    send_early(argv[2], sizeof block);
    if (rank == 1) MPI_Barrier(MPI_COMM_WORLD);
  }
  MPI_Finalize();
  if (whole >= 0) sct_stop(whole);
}
