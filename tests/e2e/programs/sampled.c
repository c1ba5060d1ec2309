/* Functions that each use a known CPU time. */
#include "../../machine/work.h"

#include <pthread.h>
#include <sct.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef WITH_MPI
#include <mpi.h>
#endif

__attribute__((noinline)) void heavy(double seconds) { compute(seconds); }
__attribute__((noinline)) void light(double seconds) { compute(seconds); }
__attribute__((noinline)) void unwanted(double seconds) { compute(seconds); }

static void shares(void) {
  {
    SCT_SCOPE("first");
    heavy(0.3);
    light(0.1);
    usleep(100000);
  }
  SCT_SCOPE("second");
  heavy(0.1);
  light(0.3);
}

static void forgotten(void) {
  int timer = sct_timer("first");
  sct_start(timer);
  unwanted(0.1);
  sct_reset_timer(timer);
  sct_pause();
  unwanted(0.1);
  sct_resume();
  heavy(0.2);
  sct_stop(timer);
}

static void *thread_body(void *unused) {
  sigset_t all;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, NULL);
  light(0.1);
  return unused;
}

/* It ends halfway between two ticks, as real threads do on average. */
static void *brief_body(void *unused) {
  heavy(0.00125);
  return unused;
}

static void brief_threads(void) {
  for (int i = 0; i < 240; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, brief_body, NULL);
    pthread_join(thread, NULL);
  }
}

static void *unreachable_body(void *unused) {
  static char stack[1 << 16];
  syscall(SYS_sigaltstack, &(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
  unwanted(0.3);
  return unused;
}

static void run_unreachable(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, unreachable_body, NULL);
  pthread_join(thread, NULL);
}

static void unreachable(void) {
  sct_pause();
  run_unreachable();
  unwanted(0.1);
  sct_resume();
  run_unreachable();
  light(0.1);
}

/* The machine's ticks miss a thread that reads its CPU clock more often than they come. */
static void dodge_ticks(void (*work)(double), double seconds) {
  for (int i = 0; i < seconds / 0.0004 - 0.5; i++) {
    work(0.0004);
    seconds_on(CLOCK_THREAD_CPUTIME_ID);
  }
}

static void dodging(void) {
  SCT_SCOPE("first");
  light(0.1);
  dodge_ticks(unwanted, 0.1);
  heavy(0.1);
}

static void dodging_in_a_pause(void) {
  SCT_SCOPE("first");
  light(0.1);
  sct_pause();
  dodge_ticks(unwanted, 0.1);
  sct_resume();
  heavy(0.1);
}

/* The second library tends to get the addresses of the first. */
static void plugins(char **paths) {
  for (int i = 0; i < 2; i++) {
    void *library = dlopen(paths[i], RTLD_NOW);
    ((void (*)(double))dlsym(library, "plugin_work"))(i ? 0.1 : 0.3);
    if (!i) dlclose(library);
  }
}

static void *until_cancelled(void *unused) {
  pause();
  return unused;
}

static void *cancel_itself(void *unused) {
  pthread_setcanceltype(PTHREAD_CANCEL_ASYNCHRONOUS, NULL); /* NOLINT(cert-pos47-c): on purpose */
  pthread_cancel(pthread_self());
  return unused;
}

static void *ignore_cancelling(void *unused) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
  pause();
  return unused;
}

/* No thread ends in the first case. */
static void cancelling(const char *whom) {
  pthread_t thread;
  if (strcmp(whom, "another") == 0) {
    pthread_create(&thread, NULL, ignore_cancelling, NULL);
    usleep(1000);
    pthread_cancel(thread);
  } else {
    pthread_create(&thread, NULL, cancel_itself, NULL);
    pthread_join(thread, NULL);
  }
  heavy(0.2);
}

static void threads(void) {
  pthread_t victim;
  pthread_create(&victim, NULL, until_cancelled, NULL);
  pthread_cancel(victim);
  pthread_join(victim, NULL);
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, NULL, thread_body, NULL);
    pthread_join(thread, NULL);
  }
}

/* One thread waits at the barrier, and then the worker has nothing to do. */
static void team(void) {
  SCT_SCOPE("first");
#pragma omp parallel num_threads(2)
  {
    heavy(0.1);
#pragma omp single
    heavy(0.1);
  }
  light(0.2);
}

#ifdef _OPENMP
/* The workers of the inner teams finish early, and then wait. */
static void nested_teams(void) {
  SCT_SCOPE("first");
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(2)
  omp_get_thread_num() ? heavy(0.1) : light(0.16);
  /* LLVM's runtime takes those workers for this team. */
#pragma omp parallel num_threads(4)
  heavy(0.04);
  light(0.1);
}

static void league(void) {
  SCT_SCOPE("first");
#pragma omp teams num_teams(2)
#pragma omp parallel num_threads(1)
  omp_get_team_num() ? heavy(0.2) : light(0.1);
}

static void *open_team(void *unused) {
#pragma omp parallel num_threads(3)
  omp_get_thread_num() ? heavy(0.1) : light(0.16);
  return unused;
}

static void team_of_another_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, open_team, NULL);
  pthread_join(thread, NULL);
}
#endif

static void endless(void) {
  SCT_SCOPE("first");
  for (;;) heavy(1);
}

#ifdef WITH_MPI
static void uneven(int rank) {
  SCT_SCOPE("first");
  heavy(rank ? 0.48 : 0.16);
  MPI_Barrier(MPI_COMM_WORLD);
}

/* The ticks miss the start of each piece of work, as on a shared core. */
static void taking_turns(void) {
  SCT_SCOPE("first");
  heavy(0.01);
  for (int round = 0; round < 5; round++) {
    MPI_Barrier(MPI_COMM_WORLD);
    dodge_ticks(heavy, 0.02);
    heavy(0.01);
  }
}

/* Rank 0 polls while rank 1 works, and then works. */
static void polling(int rank, double seconds) {
  SCT_SCOPE("first");
  for (int round = 0; round < 10; round++) {
    if (rank) {
      heavy(seconds);
      MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    } else {
      for (int found = 0; !found;) MPI_Iprobe(1, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
      MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
      light(0.02);
    }
    MPI_Barrier(MPI_COMM_WORLD);
  }
}
#endif

int main(int argc, char **argv) {
#ifdef WITH_MPI
  int rank;
  MPI_Init(NULL, NULL);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (strcmp(argv[1], "uneven") == 0) uneven(rank);
  if (strcmp(argv[1], "polling") == 0) polling(rank, atof(argv[2]));
  if (strcmp(argv[1], "turns") == 0) taking_turns();
  MPI_Finalize();
#else
  if (strcmp(argv[1], "shares") == 0) shares();
  if (strcmp(argv[1], "forgotten") == 0) forgotten();
  if (strcmp(argv[1], "threads") == 0) threads();
  if (strcmp(argv[1], "team") == 0) team();
  if (strcmp(argv[1], "endless") == 0) endless();
  if (strcmp(argv[1], "brief") == 0) brief_threads();
  if (strcmp(argv[1], "unreachable") == 0) unreachable();
  if (strcmp(argv[1], "dodging") == 0) dodging();
  if (strcmp(argv[1], "dodging_in_a_pause") == 0) dodging_in_a_pause();
  if (strcmp(argv[1], "plugins") == 0) plugins(argv + 2);
  if (strcmp(argv[1], "cancelling") == 0) cancelling(argv[2]);
#ifdef _OPENMP
  if (strcmp(argv[1], "league") == 0) league();
  if (strcmp(argv[1], "nested") == 0) nested_teams();
  if (strcmp(argv[1], "other_team") == 0) team_of_another_thread();
#endif
  if (strcmp(argv[argc - 1], "report") == 0) sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
#endif
}
