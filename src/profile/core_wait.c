#include "profile/own_time.h"

#include <math.h>

/* OpenMP offers threads that many programs never start. Interception sees how many did run. */
int sct_running_threads(const struct sct_process *process) {
  bool intercepted = process->observed || process->worker_rows.count;
  int team = intercepted ? sct_usual_threads(process) : process->threads;
  /* The other threads are numbered after all that OpenMP offers. */
  sct_number_set others = {0};
  SCT_EACH (row, process->rows)
    if (row->thread >= process->team && row->thread >= team)
      sct_set_add(&others, row->thread, row->thread);
  SCT_EACH (row, process->worker_rows)
    if (row->thread >= process->team) sct_set_add(&others, row->thread, row->thread);
  int threads = team + sct_set_size(&others);
  free(others.at);
  /* Threads that libsct never met, as in nested teams, show in the time that all wanted a core. */
  double runnable = sct_amount_or(&process->values, SCT_CPU_TIME, 0) +
                    sct_amount_or(&process->values, SCT_CORE_WAIT, 0);
  const double shortest_to_tell = 0.05; /* the kernel's accounts lag by a tick or a time slice */
  double at_least = process->elapsed > shortest_to_tell
                        ? fmin(round(runnable / process->elapsed), SCT_MAX_THREADS)
                        : 0;
  return (int)fmax(fmax(threads, at_least), 1);
}

/* A rank that spins in MPI waits for a core too, and that harms nobody; nor does a rank that sleeps
 * through its work compete for one. So only the share that fell on runnable work counts. */
void sct_count_core_wait(struct sct_rank_class *rank_class, const struct sct_process *process,
                         const struct sct_rank_path *program) {
  double core_wait = sct_amount_or(&process->values, SCT_CORE_WAIT, NAN),
         time = rank_class->time.max;
  double runnable = sct_amount_or(&process->values, SCT_CPU_TIME, NAN) + core_wait;
  if (isnan(runnable) || !(time > 0)) return;
  double each = fmin(core_wait / sct_running_threads(process), time), busy = rank_class->busy.max;
  /* The pool of a library such as BLAS mostly spins, so that its own waiting holds nothing up. */
  if (process->observed && process->team == 1)
    each = fmin(each, sct_amount_or(&process->values, SCT_MAIN_CORE_WAIT, INFINITY));
  bool observed = program && !isnan(program->mpi);
  bool competes =
      observed ? runnable - (time - busy) >= 0.5 * program->useful : runnable >= 0.9 * time;
  rank_class->core_wait = sct_spread_of(each, process->rank);
  rank_class->starved = sct_ranking_of(competes ? each * busy / time : 0, process->rank);
  rank_class->runnable_ranks = runnable >= 0.9 * time;
}
