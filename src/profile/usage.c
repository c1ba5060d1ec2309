#include "profile/usage.h"

#include <math.h>

struct sums {
  bool has_serial;
  double serial_time, serial[SCT_BUILT_IN_METRICS]; /* of the main thread, in the serial phase */
  double team[SCT_BUILT_IN_METRICS];                /* of the parallel phase */
  double main_mpi, main_ideal_waiting, main_useful;
  double useful_sum, useful_max;
  int threads;        /* that ran the timer themselves, in the parallel phase */
  double of_visitors; /* the time of those that did so only in teams larger than the usual one */
};

int sct_cpus_of_teams(const struct sct_process *process, double region_time, double thread_time) {
  int usual = process->usual_team > 0 ? process->usual_team : process->team;
  /* Rounded down, as a CPU more would seem to idle. The hundredth allows for rounded times. */
  double mean = region_time > 0 ? floor(thread_time / region_time + 0.01) : 0;
  return mean > usual ? (int)fmin(mean, process->team) : usual;
}

void sct_usage_fit(struct sct_usage *usage, double extra_thread_time) {
  double capacity = usage->cpus * usage->elapsed;
  double scale = extra_thread_time > 0 ? capacity / (capacity + extra_thread_time) : 1;
  usage->useful_sum *= scale;
  usage->gpu_wait *= scale;
  usage->outside_sum *= scale;
  usage->idle *= scale;
  usage->overhead *= scale;
  usage->outside_max = usage->outside_sum / usage->cpus;
}

static void add_total(struct sums *sums, const struct sct_total *total, bool is_visitor) {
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
  if (is_visitor)
    sums->of_visitors += total->own_time;
  else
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

static struct sums sums_of(const struct sct_process *process, const sct_totals *totals) {
  struct sums sums = {0};
  int usual = sct_cpus_of_teams(process, 0, 0);
  uint64_t calls_of_usual = 0;
  SCT_EACH (total, *totals) {
    int thread = total->sum.thread;
    if (thread >= 0 && thread < usual && total->sum.calls > calls_of_usual)
      calls_of_usual = total->sum.calls;
    /* What a thread outside the team does is in the main thread's row, if it held the rank up. */
    if (total->ran || (thread < process->team && total->sum.time > 0))
      add_total(&sums, total,
                thread >= usual && thread < process->team && total->sum.calls < calls_of_usual);
  }
  return sums;
}

struct sct_usage sct_usage_of(const struct sct_process *process, const sct_totals *totals,
                              double time) {
  if (!process->observed) return (struct sct_usage){0};
  struct sums sums = sums_of(process, totals);
  const double *serial = sums.serial, *team = sums.team;
  int of_teams =
      sct_cpus_of_teams(process, serial[SCT_REGION_TIME], serial[SCT_REGION_THREAD_TIME]);
  int cpus = sums.has_serial && of_teams > sums.threads ? of_teams : sums.threads;
  if (isnan(sums.useful_sum) || !cpus) return (struct sct_usage){0};

  /* MPI outside parallel regions holds up every thread. Inside, each has booked its own part. */
  double serial_mpi = serial[SCT_MPI_TIME] - serial[SCT_REGION_MPI_TIME];
  double mpi = cpus * serial_mpi + serial[SCT_REGION_MPI_TIME] + team[SCT_MPI_TIME] +
               serial[SCT_JOIN_MPI_TIME];
  double in_larger_teams = serial[SCT_REGION_THREAD_TIME] - cpus * serial[SCT_REGION_TIME];
  double extra = fmax(0, in_larger_teams) + sums.of_visitors;
  double outside = fmax(0, cpus * time + extra - mpi);
  double serial_code = fmax(0, sums.serial_time - serial[SCT_REGION_TIME] - serial_mpi);
  double left_out_of_teams =
      fmax(0, -in_larger_teams) + (cpus - sums.threads) * (time - sums.serial_time);
  /* A rank of one thread gets no OpenMP factors, so what its regions cost must count as work. */
  bool alone = cpus == 1 && process->team == 1;
  if (alone) sums.useful_sum = sums.useful_max = outside;
  double work = fmin(sums.useful_sum, outside),
         gpu_wait = fmin(serial[SCT_GPU_WAIT] + team[SCT_GPU_WAIT], work);
  struct sct_usage usage = {
      .cpus = cpus,
      .gpu_wait = gpu_wait,
      .busiest_rank = process->rank,
      .elapsed = time,
      .useful_sum = work - gpu_wait,
      .useful_max = fmin(sums.useful_max, time),
      .ideal = process->ideal ? time - sums.main_mpi + sums.main_ideal_waiting : NAN,
      .instructions = serial[SCT_USEFUL_INSTRUCTIONS] + team[SCT_USEFUL_INSTRUCTIONS],
      .cycles = serial[SCT_USEFUL_CYCLES] + team[SCT_USEFUL_CYCLES],
      .outside_sum = outside,
      .idle = (cpus - 1) * serial_code + left_out_of_teams,
      .overhead = alone ? 0 : serial[SCT_OPENMP_OVERHEAD_TIME] + team[SCT_OPENMP_OVERHEAD_TIME]};
  sct_usage_fit(&usage, extra);
  return usage;
}
