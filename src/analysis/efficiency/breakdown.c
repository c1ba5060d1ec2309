#include "analysis/efficiency/breakdown.h"

#include "analysis/efficiency/efficiency.h"
#include "analysis/stacks/outline.h"

#include <math.h>

const struct sct_time_use_name sct_time_use_names[SCT_TIME_USES] = {
    [SCT_COMPUTING] = {"computing", "computing"},
    [SCT_DOING_IO] = {"io", "file I/O"},
    [SCT_WAITING_FOR_RANKS] = {"waiting_for_ranks", "waiting for other ranks"},
    [SCT_MOVING_DATA] = {"transfer", "moving data"},
    [SCT_WAITING_OR_MOVING_DATA] = {"communication", "moving data or waiting in turn"},
    [SCT_WAITING_FOR_THREADS] = {"waiting_for_threads", "waiting for threads"},
    [SCT_WAITING_FOR_GPU] = {"waiting_for_gpu", "waiting for the GPU"},
    [SCT_WAITING_FOR_CORE] = {"waiting_for_core", "waiting for a core"},
};

/* Moves as much of `seconds` as there is, so the sum stays. Returns what it could not move. */
static double move(struct sct_breakdown *breakdown, enum sct_time_use from, enum sct_time_use to,
                   double seconds) {
  double wanted = fmax(0, seconds), moved = fmin(wanted, breakdown->seconds[from]);
  breakdown->seconds[from] -= moved;
  breakdown->seconds[to] += moved;
  return wanted - moved;
}

/* The time for which ranks waited because others worked longer in a timer. Such differences may
 * cancel out over the run, where the load balance does not see them. */
static double waiting_for_uneven_timers(const struct sct_profile *profile, int ranks) {
  double waiting = 0;
  SCT_EACH (path, profile->paths)
    SCT_EACH (times, path->class_times)
      waiting += (times->work.all.max * times->work.all.count - times->work.all.sum) / ranks;
  return waiting;
}

/* Of all ranks. I/O beside a thread that works takes none of the run's time. NAN if not known. */
static double held_up_by_io(const struct sct_profile *profile) {
  double seconds = profile->rank_classes.count ? 0 : NAN;
  SCT_EACH (path, profile->paths)
    SCT_EACH (times, path->class_times) seconds += times->io.sum;
  return seconds;
}

/* Of all ranks. */
static double formatting_time(const struct sct_profile *profile) {
  double seconds = 0;
  SCT_EACH (path, profile->paths) {
    sct_frames frames = sct_formatting_frames(path);
    SCT_EACH (frame, frames) seconds += frame->computing;
    free(frames.at);
  }
  return seconds;
}

struct sct_breakdown sct_breakdown_of(const struct sct_profile *profile) {
  struct sct_breakdown breakdown = {0};
  int program = sct_profile_program(profile);
  if (program < 0 || profile->run.narrowed) return breakdown;
  const struct sct_path *whole = &profile->paths.at[program];
  struct sct_efficiency efficiency = sct_efficiency_of(profile, program);
  const double *lost = efficiency.lost;
  if (isnan(lost[SCT_PARALLEL])) return breakdown;
  int ranks = whole->time.count;
  breakdown.whole = breakdown.seconds[SCT_COMPUTING] = whole->pop_inputs.elapsed;
  /* A profile that a script wrote may not tell MPI from OpenMP. */
  bool split = !isnan(lost[SCT_MPI_PARALLEL]);
  enum sct_time_use unsplit =
      isnan(lost[SCT_TRANSFER]) ? SCT_WAITING_OR_MOVING_DATA : SCT_MOVING_DATA;
  move(&breakdown, SCT_COMPUTING, unsplit, lost[split ? SCT_MPI_COMMUNICATION : SCT_COMMUNICATION]);
  move(&breakdown, SCT_COMPUTING, SCT_WAITING_FOR_RANKS,
       lost[split ? SCT_MPI_LOAD_BALANCE : SCT_LOAD_BALANCE]);
  move(&breakdown, SCT_COMPUTING, SCT_WAITING_FOR_THREADS, lost[SCT_OPENMP_PARALLEL]);
  move(&breakdown, SCT_COMPUTING, SCT_WAITING_FOR_GPU, lost[SCT_DEVICE_OFFLOAD]);
  move(&breakdown, unsplit, SCT_WAITING_FOR_RANKS,
       unsplit == SCT_MOVING_DATA
           ? lost[SCT_SERIALISATION]
           : waiting_for_uneven_timers(profile, ranks) - lost[SCT_MPI_LOAD_BALANCE]);

  /* The efficiencies count MPI's file calls as MPI, and all others as useful time. */
  double mpi_io = sct_amount_or(&whole->values, SCT_MPI_IO_TIME, 0);
  move(&breakdown, SCT_WAITING_FOR_RANKS, SCT_DOING_IO,
       move(&breakdown, unsplit, SCT_DOING_IO, mpi_io / ranks));
  double io = (sct_amount_or(&whole->values, SCT_IO_TIME, 0) - mpi_io) / whole->pop_inputs.cpus;
  move(&breakdown, SCT_COMPUTING, SCT_DOING_IO, fmin(io, held_up_by_io(profile) / ranks));
  move(&breakdown, SCT_COMPUTING, SCT_DOING_IO, formatting_time(profile) / whole->pop_inputs.cpus);
  move(&breakdown, SCT_MOVING_DATA, SCT_WAITING_FOR_CORE, sct_run_transfer_without_core(profile));
  SCT_EACH (rank_class, profile->rank_classes)
    move(&breakdown, SCT_COMPUTING, SCT_WAITING_FOR_CORE, rank_class->starved.all.sum / ranks);
  return breakdown;
}
