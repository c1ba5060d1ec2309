/* What a start and a stop add to a call of 6 us, which is long enough to enter its timer's history.
 * That is the time between such calls with pairs, less the same without. Each figure is the median
 * of a block of rounds over 256 timers, in the block that other guests have disturbed least. With
 * MPI, a call after every eighth keeps the replay's log at work. Prints a name, its nanoseconds and
 * those of two bare counter reads on each line; with "_usual" those of the median block. */
#include <sct.h>

#include "../../src/sources/ticks.h"
#include "median.h"

#include <time.h>
#ifdef WITH_GPTL
#include <gptl.h>
#endif

enum { TIMERS = 256, BLOCKS = 16, ROUNDS = 25, CALLS_IN_A_STRETCH = 8 };

static int timers[TIMERS];
static char names[TIMERS][16];
static double tick; /* nanoseconds */
static uint64_t call_ticks;

/* From a shared library of their own: see floor.c. */
SCT_DIRECT_ void floor_start(void);
SCT_DIRECT_ uint64_t floor_stop(void);

/* Returns the ticks that it took. */
static uint64_t call(void) {
  uint64_t start = sct_counter(), now = start;
  while (now - start < call_ticks) now = sct_counter();
  return now - start;
}

static uint64_t communicate(int after_call) {
  if (after_call % CALLS_IN_A_STRETCH) return 0;
  uint64_t start = sct_counter();
#ifdef WITH_MPI
  MPI_Barrier(MPI_COMM_SELF);
#endif
  return sct_counter() - start;
}

/* Defines a function that gives the nanoseconds between two calls. */
#define ROUND(name, start, stop)                                                                   \
  static double name(void) {                                                                       \
    uint64_t inside = 0, begin = sct_counter();                                                    \
    for (int i = 0; i < TIMERS; i++) {                                                             \
      start;                                                                                       \
      inside += call();                                                                            \
      stop;                                                                                        \
      inside += communicate(i);                                                                    \
    }                                                                                              \
    return tick * (double)(sct_counter() - begin - inside) / TIMERS;                               \
  }
ROUND(untimed, (void)0, (void)0)
ROUND(in_sct, sct_start(timers[i]), sct_stop(timers[i]))
ROUND(in_floor, floor_start(), floor_stop())
#ifdef WITH_GPTL
static int handles[TIMERS];
ROUND(in_gptl, GPTLstart_handle(names[i], &handles[i]), GPTLstop_handle(names[i], &handles[i]))
#endif

static double two_reads(void) {
  uint64_t begin = sct_counter(), end = begin;
  for (int i = 0; i < 2 * TIMERS; i++) end = sct_counter();
  return tick * (double)(end - begin) / TIMERS;
}

static void measure(const char *name, double (*round)(void)) {
  double with_pairs[BLOCKS], added[BLOCKS], reads[BLOCKS];
  int best = 0;
  for (int block = 0; block < BLOCKS; block++) {
    double each_with_pairs[ROUNDS], each_added[ROUNDS], each_reads[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
      each_with_pairs[i] = round();
      each_added[i] = each_with_pairs[i] - untimed();
      each_reads[i] = two_reads();
    }
    with_pairs[block] = median(each_with_pairs, ROUNDS);
    added[block] = median(each_added, ROUNDS);
    reads[block] = median(each_reads, ROUNDS);
    if (with_pairs[block] < with_pairs[best]) best = block;
  }
  printf("%s %.3f %.3f\n", name, added[best], reads[best]);
  printf("%s_usual %.3f %.3f\n", name, median(added, BLOCKS), median(reads, BLOCKS));
}

static double nanoseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return 1e9 * (double)now.tv_sec + (double)now.tv_nsec;
}

int main(void) {
#ifdef WITH_MPI
  MPI_Init(NULL, NULL);
#endif
  double start = nanoseconds();
  uint64_t first = sct_counter();
  while (nanoseconds() < start + 1e7) continue;
  tick = (nanoseconds() - start) / (double)(sct_counter() - first);
  call_ticks = (uint64_t)(6000 / tick);
  for (int i = 0; i < TIMERS; i++) {
    snprintf(names[i], sizeof names[i], "timer %d", i);
    timers[i] = sct_new_timer(names[i]);
  }
  int outer = sct_new_timer("outer");
  sct_start(outer);
  measure("sct", in_sct);
  measure("floor", in_floor);
#ifdef WITH_GPTL
  GPTLsetutr(GPTLnanotime);
  GPTLsetoption(GPTLtablesize, 2 * TIMERS + 1);
  GPTLinitialize();
  measure("gptl", in_gptl);
#endif
  sct_stop(outer);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
  return 0;
}
