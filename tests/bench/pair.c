/* What a start and a stop cost, beside two bare reads of the counter in the same process.
 * Usage: pair TIMERS warm|cold|all, where all is warm with names and counts too.
 * Prints a name, its nanoseconds and the reference's on each line. */
#include <sct.h>

#include "../../src/sources/ticks.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifdef WITH_GPTL
#include <gptl.h>
#endif
#ifdef WITH_PAPI
#include <papi.h>
#endif

enum { MOST_TIMERS = 1 << 14, EVICTED_BYTES = 128 << 20 };

static int timer_count, handles[MOST_TIMERS], order[MOST_TIMERS];
static char names[MOST_TIMERS][16], *evictor;
static _Thread_local volatile uint64_t sink;

static void bare(void) {
  uint64_t sum = 0;
  for (int i = 0; i < timer_count; i++) {
    uint64_t start = sct_counter();
    sum += sct_counter() - start;
  }
  sink = sum;
}

static void in_c(void) {
  for (int i = 0; i < timer_count; i++) {
    int timer = order[i];
    sct_start(timer);
    sct_stop(timer);
  }
}

/* Names as a model has them, from 4 to 38 bytes. pair_fortran.f90 has the same. */
#define EACH_NAME(pair)                                                                            \
  pair("halo") pair("dynamics") pair("radiation") pair("output_write") pair("vertical_diffusion")  \
      pair("nh_solve.veltend") pair("tracer_advection_horizontal")                                 \
          pair("physics/microphysics/saturation_adjust")
enum { NAMES = 8 };
#define SCOPE(name)                                                                                \
  { SCT_SCOPE(name); }
#define PAIR(name) sct_start(sct_timer(name)), sct_stop(sct_timer(name));

static void in_scopes(void) {
  for (int i = 0; i < timer_count; i += NAMES) {
    EACH_NAME(SCOPE)
  }
}

static void by_literal(void) {
  for (int i = 0; i < timer_count; i += NAMES) {
    EACH_NAME(PAIR)
  }
}

static void by_buffer(void) {
  for (int i = 0; i < timer_count; i++) PAIR(names[i])
}

static int counter;

static void with_count(void) {
  for (int i = 0; i < timer_count; i++) {
    int timer = order[i];
    sct_start(timer);
    sct_count(counter, 1);
    sct_stop(timer);
  }
}

/* From a shared library of their own: see floor.c. */
SCT_DIRECT_ void floor_start(void);
SCT_DIRECT_ void floor_start_asking(void);
SCT_DIRECT_ uint64_t floor_stop(void);

static void calls_alone(void) {
  for (int i = 0; i < timer_count; i++) floor_start(), floor_stop();
}

static void calls_and_query(void) {
  for (int i = 0; i < timer_count; i++) floor_start_asking(), floor_stop();
}

#ifdef WITH_FORTRAN
void fortran_pairs(int count, const int *timers);
static void in_fortran(void) { fortran_pairs(timer_count, order); }
void fortran_named_pairs(int rounds);
static void by_fortran_name(void) { fortran_named_pairs(timer_count / NAMES); }
#endif

#ifdef WITH_GPTL
static void in_gptl(void) {
  for (int i = 0; i < timer_count; i++) {
    int timer = order[i];
    GPTLstart_handle(names[timer], &handles[timer]);
    GPTLstop_handle(names[timer], &handles[timer]);
  }
}
#endif

#ifdef WITH_PAPI
static int event_set = PAPI_NULL;

static void in_papi(void) {
  long long value;
  for (int i = 0; i < 2 * timer_count; i++) PAPI_read(event_set, &value);
}
#endif

static double seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* The best of many short rounds, which other processes can only slow down. */
static double best(void (*contender)(void), int rounds) {
  int repeats = evictor ? 1 : MOST_TIMERS / 4 / timer_count + 1;
  double least = INFINITY;
  for (int round = 0; round < rounds; round++) {
    for (size_t i = 0; evictor && i < EVICTED_BYTES; i += 64) evictor[i]++;
    double start = seconds();
    for (int i = 0; i < repeats; i++) contender();
    least = fmin(least, seconds() - start);
  }
  return 1e9 * least / repeats / timer_count;
}

/* In turns, so that both meet the same state of the machine. */
static void compare(const char *name, void (*contender)(void), void (*reference)(void)) {
  double own = INFINITY, other = INFINITY;
  for (int turn = 0; turn < (evictor ? 4 : 20); turn++) {
    other = fmin(other, best(reference, evictor ? 2 : 10));
    own = fmin(own, best(contender, evictor ? 2 : 10));
  }
  printf("%s %.3f %.3f\n", name, own, other);
}

#ifdef WITH_PAPI
/* A thread may run one set per component, so libsct lets go of its own in each turn. */
static int compare_events(void) {
  double own = INFINITY, other = INFINITY;
  for (int turn = 0; turn < 20; turn++) {
    sct_set_eventcounters(1);
    own = fmin(own, best(in_c, 3));
    sct_set_eventcounters(0);
    in_c();
    long long value;
    if (PAPI_register_thread() != PAPI_OK || PAPI_create_eventset(&event_set) != PAPI_OK ||
        PAPI_add_named_event(event_set, getenv("SCT_EVENT_LIST")) != PAPI_OK ||
        PAPI_start(event_set) != PAPI_OK)
      return 77;
    other = fmin(other, best(in_papi, 3));
    PAPI_stop(event_set, &value);
    PAPI_cleanup_eventset(event_set);
    PAPI_destroy_eventset(&event_set);
  }
  printf("events %.3f %.3f\n", own, other);
  return 0;
}
#endif

/* Last, since counting leaves its mark on the thread. */
static void compare_other_uses(void) {
  compare("scope", in_scopes, bare);
  compare("literal", by_literal, bare);
  compare("buffer", by_buffer, bare);
#ifdef WITH_FORTRAN
  compare("fortran_name", by_fortran_name, bare);
#endif
#pragma omp parallel
  compare("team_literal", by_literal, bare);
  counter = sct_new_counter("cells");
  sct_count(counter, 1);
  compare("counted", in_c, bare);
  compare("counting", with_count, bare);
}

static void create_timers(void) {
  unsigned long seed = 1;
  for (int i = 0; i < timer_count; i++) {
    snprintf(names[i], sizeof names[i], "timer %d", i);
    order[i] = sct_new_timer(names[i]);
    /* A model does not meet its timers in the order in which it created them. */
    seed = seed * 6364136223846793005U + 1;
    int other = evictor ? (int)((seed >> 33) % (unsigned)(i + 1)) : i, timer = order[i];
    order[i] = order[other];
    order[other] = timer;
  }
}

int main(int argc, char **argv) {
  if (argc != 3 || (timer_count = (int)strtol(argv[1], NULL, 10)) > MOST_TIMERS) return 2;
  if (strcmp(argv[2], "cold") == 0) evictor = calloc(EVICTED_BYTES, 1);
  create_timers();
  int outer = sct_new_timer("outer");
  sct_start(outer);
#ifdef WITH_PAPI
  return compare_events();
#endif
  compare("main", in_c, bare);
  compare("calls", calls_alone, bare);
  compare("query", calls_and_query, bare);
#ifdef WITH_FORTRAN
  compare("fortran", in_fortran, bare);
#endif
#ifdef WITH_GPTL
  GPTLsetutr(GPTLnanotime);
  GPTLsetoption(GPTLtablesize, 2 * timer_count + 1);
  GPTLinitialize();
  compare("gptl", in_gptl, bare);
#endif
#pragma omp parallel if (!evictor)
  compare("team", in_c, bare);
  if (strcmp(argv[2], "all") == 0) compare_other_uses();
  sct_stop(outer);
  return 0;
}
