/* From what each thread did to one rank's inputs of the POP efficiencies. */
#include "profile/threads.h"

#include <math.h>

struct sums {
  double serial_time, serial[SCT_ACTIVITIES]; /* of the main thread, in the serial phase */
  double team[SCT_ACTIVITIES];                /* of all other rows and shares */
  double main_mpi, main_ideal_waiting;
  double useful_sum, useful_max;
  int threads; /* that ran the timer themselves, in the parallel phase */
  bool complete;
};

static double add_row(struct sums *sums, const struct sct_row *row) {
  sums->complete &= row->spent != NULL;
  if (!row->spent) return 0;
  bool serial = row->thread == SCT_SERIAL_PHASE;
  if (serial) sums->serial_time += row->time;
  for (int i = 0; i < SCT_ACTIVITIES; i++) (serial ? sums->serial : sums->team)[i] += row->spent[i];
  if (row->thread <= 0) {
    sums->main_mpi += row->spent[SCT_IN_MPI];
    sums->main_ideal_waiting += row->spent[SCT_IDEAL_WAITING];
  }
  return sct_row_useful(row);
}

static int thread_at(const struct sct_row *rows, size_t count, size_t at) {
  return at == count ? SCT_MAX_THREADS : rows[at].thread < 0 ? 0 : rows[at].thread;
}

/* Thread by thread, with the serial phase as part of thread 0. */
static struct sums sum_up(const struct sct_path_rows *own) {
  struct sums sums = {.complete = true};
  for (size_t i = 0, j = 0; i < own->row_count || j < own->share_count;) {
    int of_row = thread_at(own->rows, own->row_count, i);
    int of_share = thread_at(own->shares, own->share_count, j);
    int thread = of_row < of_share ? of_row : of_share;
    double useful = 0;
    bool ran = false;
    for (; thread_at(own->rows, own->row_count, i) == thread; i++) {
      if (own->rows[i].enclosed) continue;
      useful += add_row(&sums, &own->rows[i]);
      ran |= own->rows[i].thread >= 0;
    }
    /* Threads that are not OpenMP's may wait where nothing sees it. */
    for (; thread_at(own->shares, own->share_count, j) == thread; j++)
      if (thread < own->process->team) useful += add_row(&sums, &own->shares[j]);
    sums.threads += ran;
    sums.useful_sum += useful;
    sums.useful_max = fmax(sums.useful_max, useful);
  }
  return sums;
}

struct sct_usage sct_usage_of(const struct sct_path_rows *own) {
  const struct sct_process *process = own->process;
  if (!process->observed) return (struct sct_usage){0};
  struct sums sums = sum_up(own);
  bool has_serial = own->rows[0].thread == SCT_SERIAL_PHASE;
  int cpus = has_serial && process->team > sums.threads ? process->team : sums.threads;
  if (!sums.complete || !cpus) return (struct sct_usage){0};
  const double *serial = sums.serial, *team = sums.team;
  double time = sct_rank_time(own->rows, own->row_count, NULL);
  /* MPI outside parallel regions holds up every thread; inside, only the one that calls it. */
  double serial_mpi = serial[SCT_IN_MPI] - serial[SCT_REGION_MPI];
  double mpi = cpus * serial_mpi + serial[SCT_REGION_MPI] + team[SCT_IN_MPI];
  double outside = fmax(0, cpus * time - mpi);
  double serial_code = fmax(0, sums.serial_time - serial[SCT_IN_REGIONS] - serial_mpi);
  double left_out_of_teams = fmax(0, cpus * serial[SCT_IN_REGIONS] - serial[SCT_REGION_THREADS]) +
                             (cpus - sums.threads) * (time - sums.serial_time);
  /* A rank of one thread gets no OpenMP factors, so what its regions cost must count as work. */
  bool alone = cpus == 1 && process->team == 1;
  if (alone) sums.useful_sum = sums.useful_max = outside;
  return (struct sct_usage){
      .cpus = cpus,
      .busiest_rank = process->rank,
      .elapsed = time,
      .useful_sum = fmin(sums.useful_sum, outside),
      .useful_max = fmin(sums.useful_max, time),
      .ideal = process->ideal ? time - sums.main_mpi + sums.main_ideal_waiting : NAN,
      .instructions = serial[SCT_USEFUL_INSTRUCTIONS] + team[SCT_USEFUL_INSTRUCTIONS],
      .cycles = serial[SCT_USEFUL_CYCLES] + team[SCT_USEFUL_CYCLES],
      .outside_sum = outside,
      .outside_max = outside / cpus,
      .idle = (cpus - 1) * serial_code + left_out_of_teams,
      .overhead = alone ? 0 : serial[SCT_OVERHEAD] + team[SCT_OVERHEAD]};
}
