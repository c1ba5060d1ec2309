/* The least that any tool can cost the solver if it times what sct run times, and samples as often.
 * Preloaded, this reads the counter at each end of an MPI call, of a parallel region and of the
 * work in it, and takes a signal after every 4 ms of CPU time. It only logs the readings. */
#define _GNU_SOURCE
#include "../../src/sources/ticks.h"

#include <dlfcn.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { LOGGED_READINGS = 1 << 20 };

static volatile uint64_t readings[LOGGED_READINGS];
static unsigned count;
static void (*real_parallel)(void (*)(void *), void *, unsigned, unsigned);
static void (*programs_body)(void *);

static void read_counter(void) { readings[count++ % LOGGED_READINGS] = sct_counter(); }

static void do_nothing(int signal) { (void)signal; }

static void start_sampling(void) {
  enum { PERIOD_NS = 4000000 };
  struct sigaction action = {.sa_handler = do_nothing, .sa_flags = SA_RESTART};
  struct sigevent event = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF};
  event._sigev_un._tid = gettid();
  struct itimerspec times = {.it_interval.tv_nsec = PERIOD_NS, .it_value.tv_nsec = PERIOD_NS};
  timer_t timer;
  if (sigaction(SIGPROF, &action, NULL) || timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer) ||
      timer_settime(timer, 0, &times, NULL))
    abort();
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  *(void **)&real_parallel = dlsym(RTLD_NEXT, "GOMP_parallel");
  start_sampling();
  return PMPI_Init_thread(argc, argv, required, provided);
}

int MPI_Sendrecv(const void *sendbuf, int sendcount, MPI_Datatype sendtype, int dest, int sendtag,
                 void *recvbuf, int recvcount, MPI_Datatype recvtype, int source, int recvtag,
                 MPI_Comm comm, MPI_Status *status) {
  read_counter();
  int result = PMPI_Sendrecv(sendbuf, sendcount, sendtype, dest, sendtag, recvbuf, recvcount,
                             recvtype, source, recvtag, comm, status);
  read_counter();
  return result;
}

int MPI_Allreduce(const void *sendbuf, void *recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  read_counter();
  int result = PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
  read_counter();
  return result;
}

static void timed_body(void *data) {
  read_counter();
  programs_body(data);
  read_counter();
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  read_counter();
  programs_body = body;
  real_parallel(timed_body, data, threads, flags);
  read_counter();
}
