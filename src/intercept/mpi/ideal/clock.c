/* Moving the ideal clock, and losing it. */
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

bool sct_ideal_on;
static atomic_bool lost;
static _Thread_local bool is_main_thread SCT_TLS_MODEL;
static double caught_up;

void sct_ideal_lose(const char *why) {
  if (!atomic_exchange(&lost, true)) sct_core->calls.ideal_lost(why);
}

bool sct_ideal_failed(int error) {
  int class = MPI_ERR_UNKNOWN;
  PMPI_Error_class(error, &class);
  sct_ideal_lose(SCT_LOST_ERROR);
  return class == MPI_ERR_TRUNCATE;
}

bool sct_following(void) {
  if (atomic_load_explicit(&lost, memory_order_relaxed)) return false;
  if (!is_main_thread)
    sct_ideal_lose("the ideal network follows only the thread that called MPI_Init, "
                   "and another one communicates");
  return is_main_thread;
}

void *sct_ideal_alloc(size_t size) {
  void *memory = malloc(size);
  if (!memory) sct_ideal_lose("the ideal network ran out of memory");
  return memory;
}

double sct_ideal_time(void) { return sct_following() ? sct_core->calls.ideal_now() : 0; }

void sct_catch_up(double clock) {
  double now = sct_core->calls.ideal_now();
  if (clock <= now) return;
  caught_up += clock - now;
  sct_core->calls.ideal_catch_up(clock);
}

double sct_useful_time(void) { return sct_core->calls.ideal_now() - caught_up; }

bool sct_keep_waiting(struct sct_patience *patience) {
  enum { POLLS_PER_LOOK = 64 };
  if (++patience->polls % POLLS_PER_LOOK) return true;
  if (patience->polls == POLLS_PER_LOOK) patience->since = PMPI_Wtime();
  if (PMPI_Wtime() - patience->since > SCT_OVERDUE)
    sct_ideal_lose("the ideal network missed a rank's clock: the program may call PMPI_ "
                   "functions, or leave a nonblocking collective without progress");
  return sct_following();
}

void sct_follow_this_thread(void) { sct_ideal_on = is_main_thread = true; }
