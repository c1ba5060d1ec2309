#include "profile/pop_inputs.h"

#include <math.h>

struct sums {
  bool has_serial;
  double serial_time, serial[SCT_BUILT_IN_METRICS]; /* of the main thread, in the serial phase */
  double team[SCT_BUILT_IN_METRICS];                /* of the parallel phase */
  double main_mpi, main_ideal_waiting, main_useful;
  double useful_sum, useful_max;
  int threads; /* that ran the timer themselves, in the parallel phase */
};

int sct_cpus_of_teams(const struct sct_process *process, int largest, double region_time,
                      double thread_time) {
  int usual = sct_usual_threads(process);
  return largest > usual && 2 * thread_time > (usual + largest) * region_time ? largest : usual;
}

static void add_total(struct sums *sums, const struct sct_total *total) {
  const struct sct_row *sum = &total->sum;
  bool serial = sum->thread == SCT_SERIAL_PHASE;
  double *amounts = serial ? sums->serial : sums->team,
         useful = sct_row_useful(sum) + sct_amount_or(&sum->values, SCT_GPU_WAIT, 0);
  SCT_EACH (value, sum->values)
    if (value->metric < SCT_BUILT_IN_METRICS) amounts[value->metric] += value->amount;
  if (!sct_values_find(&sum->values, SCT_USEFUL_INSTRUCTIONS))
    amounts[SCT_USEFUL_INSTRUCTIONS] = NAN;
  if (!sct_values_find(&sum->values, SCT_USEFUL_CYCLES)) amounts[SCT_USEFUL_CYCLES] = NAN;
  sums->has_serial |= serial;
  if (serial) sums->serial_time = sum->time;
  sums->threads += total->ran && !serial;
  sums->useful_sum += useful;
  /* The serial phase is part of thread 0. */
  if (sum->thread <= 0) {
    sums->main_mpi += sct_amount_or(&sum->values, SCT_MPI_TIME, 0);
    sums->main_ideal_waiting += sct_amount_or(&sum->values, SCT_IDEAL_WAIT, 0);
    useful = sums->main_useful += useful;
  }
  sums->useful_max = fmax(sums->useful_max, useful);
}

static int cpus_of_path(const struct sct_process *process, const sct_totals *totals) {
  const struct sct_row *last = &totals->at[totals->count - 1].sum;
  int largest = 1;
  SCT_EACH (total, *totals)
    if (total->sum.thread < process->team && total->sum.thread >= largest)
      largest = total->sum.thread + 1;
  if (last->thread != SCT_SERIAL_PHASE) return sct_usual_threads(process);
  return sct_cpus_of_teams(process, largest, sct_amount_or(&last->values, SCT_REGION_TIME, 0),
                           sct_amount_or(&last->values, SCT_REGION_THREAD_TIME, 0));
}

/* The first `cpus` threads of a larger team stand for it, except in a timer that the others run as
 * often as they do. What a thread outside the teams does is in the main thread's row. */
static struct sums sums_of(const struct sct_process *process, const sct_totals *totals, int cpus) {
  struct sums sums = {0};
  uint64_t calls = 0;
  SCT_EACH (total, *totals) {
    int thread = total->sum.thread;
    if (thread >= 0 && thread < cpus && total->sum.calls > calls) calls = total->sum.calls;
    if (thread < cpus ? total->ran || total->sum.time > 0
                      : total->ran && (thread >= process->team || total->sum.calls >= calls))
      add_total(&sums, total);
  }
  return sums;
}

struct sct_pop_inputs sct_pop_inputs_of(const struct sct_process *process, const sct_totals *totals,
                                        double time) {
  if (!process->observed || !totals->count) return (struct sct_pop_inputs){0};
  int of_teams = cpus_of_path(process, totals);
  struct sums sums = sums_of(process, totals, of_teams);
  const double *serial = sums.serial, *team = sums.team;
  int cpus = sums.has_serial && of_teams > sums.threads ? of_teams : sums.threads;
  if (isnan(sums.useful_sum) || !cpus) return (struct sct_pop_inputs){0};

  /* MPI outside parallel regions holds up every thread. Inside, each has booked its own part. */
  double serial_mpi = serial[SCT_MPI_TIME] - serial[SCT_REGION_MPI_TIME];
  double mpi = cpus * serial_mpi + serial[SCT_REGION_MPI_TIME] + team[SCT_MPI_TIME] +
               serial[SCT_JOIN_MPI_TIME];
  double outside = fmax(0, cpus * time - mpi);
  double serial_code = fmax(0, sums.serial_time - serial[SCT_REGION_TIME] - serial_mpi);
  double left_out_of_teams =
      fmax(0, cpus * serial[SCT_REGION_TIME] - serial[SCT_REGION_THREAD_TIME]) +
      (cpus - sums.threads) * (time - sums.serial_time);
  /* A rank of one thread gets no OpenMP factors, so what its regions cost must count as work. */
  bool alone = cpus == 1 && process->team == 1;
  if (alone) sums.useful_sum = sums.useful_max = outside;
  double work = fmin(sums.useful_sum, outside),
         gpu_wait = fmin(serial[SCT_GPU_WAIT] + team[SCT_GPU_WAIT], work);
  bool is_followed = process->ideal &&
                     !sct_is_too_unfollowed(serial[SCT_UNFOLLOWED_WAIT] + team[SCT_UNFOLLOWED_WAIT],
                                            time - outside / cpus, time);
  return (struct sct_pop_inputs){
      .cpus = cpus,
      .gpu_wait = gpu_wait,
      .busiest_rank = process->rank,
      .elapsed = time,
      .useful_sum = work - gpu_wait,
      .useful_max = fmin(sums.useful_max, time),
      .ideal = is_followed ? time - sums.main_mpi + sums.main_ideal_waiting : NAN,
      .instructions = serial[SCT_USEFUL_INSTRUCTIONS] + team[SCT_USEFUL_INSTRUCTIONS],
      .cycles = serial[SCT_USEFUL_CYCLES] + team[SCT_USEFUL_CYCLES],
      .outside_sum = outside,
      .outside_max = outside / cpus,
      .idle = (cpus - 1) * serial_code + left_out_of_teams,
      .overhead = alone ? 0 : serial[SCT_OPENMP_OVERHEAD_TIME] + team[SCT_OPENMP_OVERHEAD_TIME]};
}
