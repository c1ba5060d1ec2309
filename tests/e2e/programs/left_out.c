/* Parts of a run that a pause or a reset leaves out, for the scripted machine. The first argument
 * names a case, and a second asks for progress. Each measures 0.1 s in the end. */
#include "../../machine/work.h"

#include <fcntl.h>
#include <mpi.h>
#include <pthread.h>
#include <sct.h>
#include <stdlib.h>
#include <string.h>

/* It takes 0.2 s. */
static void *write_data(void *unused) {
  static const char data[2000000];
  int file = open("data", O_WRONLY | O_CREAT, 0600);
  if (pwrite(file, data, sizeof data, 0) != sizeof data) abort();
  close(file);
  return unused;
}

static void *count_cells(void *unused) {
  sct_count(sct_new_counter("cells"), 1);
  return unused;
}

static void on_a_thread(void *(*body)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, NULL);
  pthread_join(thread, NULL);
}

static void do_everything(void) {
  SCT_SCOPE("everything");
  MPI_File file;
  write_data(NULL);
  on_a_thread(write_data);
  on_a_thread(count_cells);
  MPI_File_open(MPI_COMM_SELF, "data", MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  MPI_File_write_at(file, 0, "some text", 10, MPI_CHAR, MPI_STATUS_IGNORE);
  MPI_File_close(&file);
#pragma omp parallel num_threads(2)
  {
    count_cells(NULL);
    compute(0.05);
#pragma omp master
    MPI_Iprobe(0, 0, MPI_COMM_WORLD, &(int){0}, MPI_STATUS_IGNORE);
  }
  sct_progress(1, "steps");
}

static void pause_in_a_write(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, write_data, NULL);
  usleep(100000);
  sct_pause();
  pthread_join(thread, NULL);
  sct_resume();
}

static void reset_in_a_region(void) {
#pragma omp parallel num_threads(2)
  {
#pragma omp master
    compute(0.4), sct_reset_all();
#pragma omp barrier
    compute(0.1);
  }
}

static void *reset_soon(void *unused) {
  usleep(100000);
  sct_reset_all();
  return unused;
}

static void reset_in_a_write(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, reset_soon, NULL);
  write_data(NULL);
  pthread_join(thread, NULL);
}

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  sct_start(sct_timer("all"));
  if (strcmp(argv[1], "pause") == 0) {
    MPI_Pcontrol(0);
    MPI_Pcontrol(2);
    do_everything();
    MPI_Pcontrol(1);
    MPI_Pcontrol(2);
    compute(0.1);
  } else if (strcmp(argv[1], "reset") == 0) {
    do_everything();
    sct_reset_all();
    compute(0.1);
  } else if (strcmp(argv[1], "reset_in_a_region") == 0) {
    reset_in_a_region();
  } else if (strcmp(argv[1], "reset_in_a_write") == 0) {
    reset_in_a_write();
  } else {
    pause_in_a_write();
  }
  sct_stop(sct_timer("all"));
  if (argc > 2) sct_progress(1, "steps");
  return MPI_Finalize();
}
