/* The machine's network and disk. A program links this, which puts it behind libsct's wrappers, so
 * that time can pass inside a call. Calls that are not here take none. */
#include "preload.h"

#include <mpi.h>
#include <stdlib.h>

static const double START_UP = 0.25, PROBE = 250e-6;        /* seconds */
static const double NETWORK_RATE = 100e6, DISK_RATE = 10e6; /* bytes per second */

static THREAD_LOCAL bool in_file_call;

/* A command that sets LD_PRELOAD anew would otherwise run in real time, and nobody would notice. */
__attribute__((constructor)) static void insist_on_scripted_time(void) {
  if (getenv(MACHINE_VARIABLE) && !dlsym(RTLD_DEFAULT, "machine_begin_computing")) abort();
}

static double bytes_of(int count, MPI_Datatype type) {
  int size;
  PMPI_Type_size(type, &size);
  return (double)count * size;
}

static void sleep_for(double seconds) { usleep((useconds_t)(1e6 * seconds + 0.5)); }

static int after_spinning(int error, double seconds) {
  if (seconds > 0) compute(seconds);
  return error;
}

/* libsct cannot tell how fast the counter runs until some time has passed. */
static int after_start_up(int error) {
  PMPI_Barrier(MPI_COMM_WORLD);
  sleep_for(START_UP);
  return error;
}

int MPI_Init(int *argc, char ***argv) { return after_start_up(NEXT(MPI_Init)(argc, argv)); }

int PMPI_Init(int *argc, char ***argv) { return after_start_up(NEXT(PMPI_Init)(argc, argv)); }

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  return after_start_up(NEXT(MPI_Init_thread)(argc, argv, required, provided));
}

int MPI_Iprobe(int source, int tag, MPI_Comm comm, int *found, MPI_Status *status) {
  return after_spinning(PMPI_Iprobe(source, tag, comm, found, status), PROBE);
}

/* It takes the seconds in MACHINE_LATENCY, if that is set. */
int MPI_Allreduce(const void *own, void *all, int count, MPI_Datatype type, MPI_Op operation,
                  MPI_Comm comm) {
  const char *latency = getenv("MACHINE_LATENCY");
  return after_spinning(PMPI_Allreduce(own, all, count, type, operation, comm),
                        latency ? atof(latency) : 0);
}

int MPI_Sendrecv(const void *out, int out_count, MPI_Datatype out_type, int to, int out_tag,
                 void *in, int in_count, MPI_Datatype in_type, int from, int in_tag, MPI_Comm comm,
                 MPI_Status *status) {
  return after_spinning(PMPI_Sendrecv(out, out_count, out_type, to, out_tag, in, in_count, in_type,
                                      from, in_tag, comm, status),
                        bytes_of(in_count, in_type) / NETWORK_RATE);
}

int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void *buffer, int count,
                      MPI_Datatype type, MPI_Status *status) {
  sleep_for(bytes_of(count, type) / DISK_RATE);
  in_file_call = true;
  int error = PMPI_File_write_at(file, offset, buffer, count, type, status);
  in_file_call = false;
  return error;
}

ssize_t pwrite(int file, const void *buffer, size_t size, off_t offset) {
  if (!in_file_call) sleep_for((double)size / DISK_RATE);
  return NEXT(pwrite)(file, buffer, size, offset);
}
