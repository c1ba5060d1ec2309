/* Ranks with several threads, for the scripted machine. The first argument names a case, and a
 * second asks for a report. In those with MPI, rank 1 has four times the work of rank 0 unless the
 * case says otherwise. */
#include "../../machine/work.h"

#include <fcntl.h>
#include <mpi.h>
#include <omp.h>
#include <pthread.h>
#include <sct.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

enum { STEPS = 5, MEGABYTE = 1000000, WRITERS = 4 };

static int rank;
static atomic_int done;
static sem_t asked, answered;
static MPI_Request never;

static double step_time(void) { return rank ? 0.08 : 0.02; }
static void sleep_for(double seconds) { usleep((useconds_t)(1e6 * seconds + 0.5)); }

static pthread_t start(void *(*body)(void *)) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, body, NULL)) abort();
  return thread;
}

static void *solve(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    sleep_for(step_time());
    MPI_Barrier(MPI_COMM_WORLD);
  }
  return unused;
}

static void *solve_timed(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    sct_start(sct_timer("work")), compute(step_time()), sct_stop(sct_timer("work"));
    sct_start(sct_timer("halo")), MPI_Barrier(MPI_COMM_WORLD), sct_stop(sct_timer("halo"));
  }
  return unused;
}

static void all_on_a_thread(void) { pthread_join(start(solve), NULL); }
static void timers_on_a_thread(void) { pthread_join(start(solve_timed), NULL); }

static void main_looks_now_and_then(void) {
  pthread_t thread = start(solve);
  for (int i = 0; i < 40; i++) sleep_for(0.01);
  pthread_join(thread, NULL);
}

static void *serve(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    sem_wait(&asked);
    MPI_Barrier(MPI_COMM_WORLD);
    sem_post(&answered);
  }
  return unused;
}

static void mpi_is_delegated(void) {
  pthread_t thread = start(serve);
  int work = sct_timer("work"), halo = sct_timer("halo");
  for (int step = 0; step < STEPS; step++) {
    sct_start(work), compute(step_time()), sct_stop(work);
    sct_start(halo), sem_post(&asked), sem_wait(&answered), sct_stop(halo);
  }
  pthread_join(thread, NULL);
}

static void *listen_for_the_end(void *unused) {
  SCT_SCOPE("listen");
  MPI_Recv(NULL, 0, MPI_INT, rank, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return unused;
}

static void beside_a_listener(void) {
  pthread_t thread = start(listen_for_the_end);
  solve(NULL);
  MPI_Send(NULL, 0, MPI_INT, rank, 1, MPI_COMM_WORLD);
  pthread_join(thread, NULL);
}

static void *idle(void *unused) {
  sem_wait(&asked);
  return unused;
}

static void beside_an_idle_thread(void) {
  pthread_t thread = start(idle);
  solve(NULL);
  sem_post(&asked);
  pthread_join(thread, NULL);
}

static void *work_a_step(void *unused) {
  compute(step_time());
  return unused;
}

/* Rank 0 waits for rank 1 in MPI from the start of each step, but its helper still has work. */
static void main_waits_beside_work(void) {
  for (int step = 0; step < STEPS; step++) {
    pthread_t thread = start(work_a_step);
    if (rank) pthread_join(thread, NULL);
    MPI_Barrier(MPI_COMM_WORLD);
    if (!rank) pthread_join(thread, NULL);
  }
}

static void probe(void) {
  int found;
  MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
}

static void *nap(void *unused) {
  sleep_for(0.05);
  return unused;
}

/* From here to poll_between_children, the ranks are balanced. */
static void poll_between_joins(void) {
  for (int step = 0; step < STEPS; step++) pthread_join(start(nap), NULL), probe();
}

static double task_time = 0.05;

static void *work_on_demand(void *unused) {
  for (int step = 0; step < STEPS; step++)
    sem_wait(&asked), compute(task_time), sem_post(&answered);
  sem_wait(&asked);
  return unused;
}

static void poll_between_tasks(void) {
  pthread_t thread = start(work_on_demand);
  for (int step = 0; step < STEPS; step++) sem_post(&asked), sem_wait(&answered), probe();
  sem_post(&asked);
  pthread_join(thread, NULL);
}

static void *poll_until_done(void *unused) {
  while (!done) probe(), sleep_for(0.00975);
  return unused;
}

static void beside_a_poller(void) {
  pthread_t thread = start(poll_until_done);
  compute(0.245);
  done = 1;
  compute(0.005);
  pthread_join(thread, NULL);
}

/* Each turn is shorter than the time between two samples. */
static void poll_between_turns(void) {
  task_time = 0.001;
  pthread_t thread = start(work_on_demand);
  for (int step = 0; step < STEPS; step++)
    compute(0.001), sem_post(&asked), sem_wait(&answered), probe();
  sem_post(&asked);
  pthread_join(thread, NULL);
}

static void poll_between_children(void) {
  for (int step = 0; step < STEPS; step++) {
    if (fork() == 0) nap(NULL), kernel(SYS_exit_group, 0, 0, 0, 0, 0, 0);
    wait(NULL), probe();
  }
}

static void *poll_for_nothing(void *unused) {
  while (!done) {
    int flag;
    MPI_Test(&never, &flag, MPI_STATUS_IGNORE);
    sleep_for(0.005);
  }
  return unused;
}

static void beside_a_progress_thread(void) {
  MPI_Irecv(NULL, 0, MPI_INT, rank, 1, MPI_COMM_WORLD, &never);
  pthread_t thread = start(poll_for_nothing);
  solve(NULL);
  sct_pause(); /* the poller takes a while to notice the end */
  done = 1;
  pthread_join(thread, NULL);
  MPI_Cancel(&never);
  MPI_Wait(&never, MPI_STATUS_IGNORE);
}

static void solver_beside_a_listener(void) {
  pthread_t thread = start(listen_for_the_end);
  pthread_join(start(solve), NULL);
  MPI_Send(NULL, 0, MPI_INT, rank, 1, MPI_COMM_WORLD);
  pthread_join(thread, NULL);
}

static void *solve_by_polling(void *unused) {
  for (int step = 0; step < STEPS; step++) {
    MPI_Request request;
    sleep_for(step_time());
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int over; !MPI_Test(&request, &over, MPI_STATUS_IGNORE) && !over;) continue;
  }
  return unused;
}

static void a_thread_polls(void) { pthread_join(start(solve_by_polling), NULL); }

static void master_calls_mpi(void) {
#pragma omp parallel num_threads(4)
  for (int step = 0; step < STEPS; step++) {
    SCT_SCOPE("step");
    sleep_for(step_time());
#pragma omp barrier
#pragma omp master
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp barrier
  }
}

static void last_of_region_calls_mpi(int caller) {
  for (int step = 0; step < STEPS; step++) {
#pragma omp parallel num_threads(4)
    {
      sleep_for(step_time());
      if (omp_get_thread_num() == caller) MPI_Barrier(MPI_COMM_WORLD);
    }
  }
}

static void master_ends_with_mpi(void) { last_of_region_calls_mpi(0); }
static void worker_ends_with_mpi(void) { last_of_region_calls_mpi(2); }

static void mpi_in_critical_section(void) {
#pragma omp parallel num_threads(2)
  for (int step = 0; step < STEPS; step++) {
    sleep_for(step_time());
#pragma omp critical
    MPI_Barrier(MPI_COMM_WORLD);
#pragma omp barrier
  }
}

/* A megabyte takes the machine 0.1 s, however many threads write. */
static void *write_two_megabytes(void *unused) {
  static const char data[MEGABYTE];
  int file = open("data", O_WRONLY | O_CREAT, 0600);
  for (int i = 0; i < 2; i++)
    if (pwrite(file, data, sizeof data, 0) != sizeof data) abort();
  close(file);
  return unused;
}

static void *write_timed(void *unused) {
  SCT_SCOPE("write");
  return write_two_megabytes(unused);
}

static void writer_is_hidden(void) {
  pthread_t thread = start(write_timed);
  compute(0.4);
  pthread_join(thread, NULL);
}

static void writer_beside_many_steps(void) {
  for (int i = 0; i < 4; i++) compute(0.005);
  pthread_t thread = start(write_timed);
  for (int i = 0; i < 80; i++) compute(0.005);
  pthread_join(thread, NULL);
}

static void writer_outlasts_work(void) {
  pthread_t thread = start(write_timed);
  compute(0.05);
  pthread_join(thread, NULL);
  compute(0.2);
}

static void *work_long(void *unused) {
  compute(0.4);
  return unused;
}

static void main_writes_beside_work(void) {
  pthread_t thread = start(work_long);
  write_timed(NULL);
  pthread_join(thread, NULL);
}

static void threads_write_at_once(void) {
  compute(0.2);
  SCT_SCOPE("checkpoint");
  pthread_t threads[WRITERS];
  for (int i = 0; i < WRITERS; i++) threads[i] = start(write_two_megabytes);
  for (int i = 0; i < WRITERS; i++) pthread_join(threads[i], NULL);
}

static void team_writes_at_once(void) {
#pragma omp parallel num_threads(WRITERS)
  compute(0.2), write_timed(NULL);
}

static void team_writes_in_turn(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num())
    compute(0.2), write_two_megabytes(NULL);
  else
    write_two_megabytes(NULL), compute(0.2);
}

static void section_is_hidden(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num())
    write_timed(NULL), compute(0.2);
  else
    compute(0.4);
}

static void region_of(int threads, double seconds) {
#pragma omp parallel num_threads(threads)
  {
    SCT_SCOPE("part");
    sleep_for(seconds);
  }
}

static void one_large_team(void) {
  sct_start(sct_timer("set-up")), region_of(16, 0.01), sct_stop(sct_timer("set-up"));
  region_of(16, 0.01);
  for (int step = 0; step < STEPS; step++) region_of(2, 0.1);
}

static void one_uneven_large_team(void) {
#pragma omp parallel num_threads(16)
  if (omp_get_thread_num() == 0) sleep_for(0.02);
  region_of(2, 0.48);
}

static void one_small_team(void) {
  region_of(2, 0.1);
  region_of(4, 0.3);
}

static void *open_a_region(void *unused) {
  region_of(2, 0.1);
  return unused;
}

static void team_of_another_thread(void) { pthread_join(start(open_a_region), NULL); }

int main(int argc, char **argv) {
  static const struct {
    const char *name;
    void (*run)(void);
  } cases[] = {
#define CASE(name) {#name, name}
      CASE(all_on_a_thread),          CASE(timers_on_a_thread),       CASE(main_looks_now_and_then),
      CASE(mpi_is_delegated),         CASE(beside_a_listener),        CASE(beside_an_idle_thread),
      CASE(main_waits_beside_work),   CASE(poll_between_joins),       CASE(poll_between_tasks),
      CASE(beside_a_poller),          CASE(poll_between_turns),       CASE(poll_between_children),
      CASE(beside_a_progress_thread), CASE(solver_beside_a_listener), CASE(a_thread_polls),
      CASE(writer_beside_many_steps), CASE(one_uneven_large_team),    CASE(master_calls_mpi),
      CASE(master_ends_with_mpi),     CASE(worker_ends_with_mpi),     CASE(mpi_in_critical_section),
      CASE(writer_is_hidden),         CASE(writer_outlasts_work),     CASE(main_writes_beside_work),
      CASE(threads_write_at_once),    CASE(team_writes_at_once),      CASE(team_writes_in_turn),
      CASE(section_is_hidden),        CASE(one_large_team),           CASE(one_small_team),
      CASE(team_of_another_thread),
  };
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sem_init(&asked, 0, 0), sem_init(&answered, 0, 0);
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    if (strcmp(argv[1], cases[i].name) != 0) continue;
    cases[i].run();
    if (argc > 2) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
    return MPI_Finalize();
  }
  abort();
}
