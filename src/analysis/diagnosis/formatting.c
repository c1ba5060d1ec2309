/* Formatting is I/O. A rank counts it as work, since only the names of sampled code tell. */
#include "analysis/diagnosis/groups.h"
#include "analysis/stacks/outline.h"

#include <math.h>

/* Of the mean. Up to this, ranks differ in their samples by chance. */
static const double EVEN = 1.5;
/* Of the time that samples give for formatting. */
static const double UNCERTAIN = 0.2;

static void scale_spread(struct sct_spread *spread, double factor) {
  struct sct_ranking ranking = {.all = *spread};
  sct_ranking_scale(&ranking, factor);
  *spread = ranking.all;
}

static double time_on(const struct sct_ranking *ranking, int rank) {
  for (int i = 0; i < ranking->most.count; i++)
    if (ranking->most.at[i].rank == rank) return ranking->most.at[i].time;
  return 0;
}

static void take_from_spread(struct sct_spread *work, const struct sct_ranking *part) {
  work->sum = fmax(0, work->sum - part->all.sum);
  work->max = fmax(work->max - time_on(part, work->max_rank), sct_spread_mean(work));
  work->min = fmin(work->min, sct_spread_mean(work));
}

static void take_from_ranking(struct sct_ranking *work, const struct sct_ranking *part) {
  struct sct_ranking left = {0};
  for (int i = 0; i < work->most.count; i++) {
    struct sct_rank_time own = work->most.at[i];
    struct sct_ranking one = sct_ranking_of(fmax(0, own.time - time_on(part, own.rank)), own.rank);
    sct_ranking_add(&left, &one);
  }
  take_from_spread(&work->all, part);
  work->all.max = fmax(left.all.max, sct_spread_mean(&work->all));
  work->all.max_rank = left.all.max_rank;
  work->most = left.most;
}

static void add_io(struct sct_spread *io, const struct sct_spread *part) {
  bool one_rank = io->max_rank == part->max_rank;
  double most = one_rank || !io->count
                    ? io->max + part->max
                    : fmax(io->max + part->min * (part->count >= io->count), io->min + part->max);
  *io = (struct sct_spread){.count = io->count > part->count ? io->count : part->count,
                            .max_rank = io->max > part->max ? io->max_rank : part->max_rank,
                            .max = most,
                            .sum = io->sum + part->sum};
  io->max = fmax(io->max, sct_spread_mean(io));
}

/* A rank that formats for the others mostly has a little more work around that, and its samples
 * are uncertain. This is the factor that leaves it no small imbalance of its own. */
static double correction_of(const struct sct_ranking *work, const struct sct_ranking *part) {
  double others =
             (work->all.sum - part->all.sum - (time_on(work, part->all.max_rank) - part->all.max)) /
             (work->all.count - 1),
         factor = (time_on(work, part->all.max_rank) - others) / part->all.max;
  return fabs(factor - 1) < UNCERTAIN ? factor : 1;
}

/* Where all ranks format, the measured work tells their differences better than samples do. */
static void move_to_io(const struct sct_profile *profile, struct sct_group *group, int path,
                       struct sct_ranking part) {
  struct sct_class_times *times = &group->times[path];
  double share = fmin(1, part.all.sum / times->work.all.sum);
  bool is_even = part.all.max * times->time.count < EVEN * part.all.sum;
  if (is_even) {
    part = times->work;
    sct_ranking_scale(&part, share);
    sct_ranking_scale(&times->work, 1 - share);
  } else {
    sct_ranking_scale(&part, correction_of(&times->work, &part));
    take_from_ranking(&times->work, &part);
  }
  add_io(&times->io, &part.all);
  for (int program = sct_profile_program(profile); path >= 0;
       path = sct_enclosing_path(profile, path, program)) {
    struct sct_spread *all_work = &group->times[path].all_work;
    if (!(all_work->sum > 0)) continue;
    if (is_even)
      scale_spread(all_work, fmax(0, 1 - part.all.sum / all_work->sum));
    else
      take_from_spread(all_work, &part);
  }
}

void sct_count_formatting_as_io(const struct sct_profile *profile, sct_groups *groups) {
  SCT_EACH (path, profile->paths) {
    if (!path->frames.count) continue;
    sct_frames frames = sct_formatting_frames(path);
    int number = (int)(path - profile->paths.at);
    SCT_EACH (group, *groups) {
      struct sct_ranking part = {0};
      SCT_EACH (frame, frames)
        if (groups->count == 1 || sct_set_has(&group->sum.ranks, frame->work.all.max_rank))
          sct_ranking_add_part(&part, &frame->work);
      if (part.all.sum > 0 && group->times[number].work.all.sum > 0)
        move_to_io(profile, group, number, part);
    }
    free(frames.at);
  }
}
