/* Usage: openmp_losses CASE STEPS
 * Two threads lose time in the way that CASE names. Work is sleep. With -DTIMERS the program has a
 * timer, and reports. */
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef TIMERS
#include <sct.h>
#endif

static void work(unsigned ms) { usleep(1000 * ms); }
static void uneven(int who) { work(who == 0 ? 80 : 20); }

static void region(void) {
#pragma omp parallel
  uneven(omp_get_thread_num());
}

static void slow_worker(void) {
#pragma omp parallel
  uneven(1 - omp_get_thread_num());
}

static void barrier(void) {
#pragma omp parallel
  {
    uneven(omp_get_thread_num());
#pragma omp barrier
    uneven(1 - omp_get_thread_num());
  }
}

static void loops(void) {
#pragma omp parallel for schedule(dynamic)
  for (int i = 0; i < 2; i++) uneven(i);
#pragma omp parallel
  {
#pragma omp for schedule(runtime)
    for (int i = 0; i < 2; i++) uneven(i);
    work(10);
  }
}

static void sections(void) {
#pragma omp parallel sections
  {
#pragma omp section
    uneven(0);
#pragma omp section
    uneven(1);
  }
}

static void nested(void) {
#pragma omp parallel
  {
    int outer = omp_get_thread_num();
#pragma omp parallel num_threads(1)
    uneven(outer);
  }
}

/* These run in the barrier that closes the region. */
static void tasks(void) {
#pragma omp parallel
#pragma omp master
  for (int i = 0; i < 2; i++) {
#pragma omp task
    uneven(i);
  }
}

/* The thread that makes the tasks runs the last of them itself. */
static void await_tasks(int longer) {
#pragma omp parallel
#pragma omp single
  {
    for (int i = 0; i < 2; i++) {
#pragma omp task
      uneven(i != longer);
    }
#pragma omp taskwait
  }
}

static void taskwait(void) { await_tasks(1); }
static void idle_taskwait(void) { await_tasks(0); }

static void taskloop(void) {
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(1)
  for (int i = 0; i < 2; i++) uneven(1 - i);
}

static void serial(void) {
  work(60);
#pragma omp parallel
  work(20);
}

static void team_of_one(void) {
#pragma omp parallel num_threads(1)
  work(60);
#pragma omp parallel
  work(20);
}

/* One thread waits 40 ms for the other, which has as much left to do afterwards. */
static void critical(void) {
  _Atomic int turn = 0;
#pragma omp parallel
  {
#pragma omp critical
    work(40);
    if (turn++ == 0) work(40);
  }
}

static void locks(void) {
  omp_lock_t lock;
  omp_init_lock(&lock);
  _Atomic int turn = 0;
#pragma omp parallel
  {
    omp_set_lock(&lock);
    work(40);
    omp_unset_lock(&lock);
    if (turn++ == 0) work(40);
  }
  omp_destroy_lock(&lock);
}

static void nest_locks(void) {
  omp_nest_lock_t lock;
  omp_init_nest_lock(&lock);
  _Atomic int turn = 0;
#pragma omp parallel
  {
    omp_set_nest_lock(&lock), omp_set_nest_lock(&lock);
    work(40);
    omp_unset_nest_lock(&lock), omp_unset_nest_lock(&lock);
    if (turn++ == 0) work(40);
  }
  omp_destroy_nest_lock(&lock);
}

/* libgomp hands the turn on only at the end of an iteration. */
static void ordered(void) {
#pragma omp parallel
  {
#pragma omp for ordered schedule(static, 1) nowait
    for (int i = 0; i < 2; i++) {
#pragma omp ordered
      work(40);
    }
    if (omp_get_thread_num() == 0) work(40);
  }
}

static void doacross(void) {
#pragma omp parallel
  {
#pragma omp for ordered(2) schedule(static, 1) nowait
    for (int i = 0; i < 2; i++)
      for (int j = 0; j < 2; j++) {
#pragma omp ordered depend(sink : i - 1, j)
        work(j ? 0 : 40);
#pragma omp ordered depend(source)
      }
    if (omp_get_thread_num() == 0) work(40);
  }
}

/* Each thread waits only for itself, but very often. */
static void dense_doacross(void) {
#pragma omp parallel for ordered(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 60000; j++) {
#pragma omp ordered depend(sink : i, j - 1)
#pragma omp ordered depend(source)
    }
  work(40);
}

#define CASE(name)                                                                                 \
  { #name, name }
static const struct {
  const char *name;
  void (*step)(void);
} cases[] = {CASE(region),   CASE(slow_worker),   CASE(barrier),       CASE(loops),
             CASE(sections), CASE(nested),        CASE(tasks),         CASE(taskwait),
             CASE(taskloop), CASE(serial),        CASE(locks),         CASE(team_of_one),
             CASE(critical), CASE(ordered),       CASE(idle_taskwait), CASE(nest_locks),
             CASE(doacross), CASE(dense_doacross)};

int main(int argc, char **argv) {
  if (argc != 3) return 2;
#ifdef TIMERS
  sct_start(sct_timer("steps"));
#endif
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
    if (strcmp(cases[i].name, argv[1]) == 0)
      for (int steps = atoi(argv[2]); steps > 0; steps--) cases[i].step();
#ifdef TIMERS
  sct_stop(sct_timer("steps"));
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  sct_finalize();
#endif
}
