#include "analysis/diagnosis/groups.h"

#include "profile/rank_classes.h"

#include <math.h>

/* Of a rank's time: with less work than this it only serves the others. */
static const double NEXT_TO_NO_WORK = 0.1;

/* A timer with fewer calls on a rank is part of setting up. */
static const double REPEATED = 3;

/* Seconds of one class of rank, and how many are in timers that each other class runs too. */
struct share {
  double all, shared[SCT_MOST_RANK_CLASSES];
};

/* Of one class of rank, in the program's timers. */
struct overlap {
  struct share work, repeated_work, time;
  bool has_timers;
};

static void add_share(struct share *share, const struct sct_path *path, double seconds) {
  share->all += seconds;
  SCT_EACH (other, path->class_times) share->shared[other->rank_class] += seconds;
}

static struct overlap *overlaps_of(const struct sct_profile *profile) {
  struct overlap *overlaps = sct_alloc(SCT_MOST_RANK_CLASSES, sizeof *overlaps);
  int program = sct_profile_program(profile);
  SCT_EACH (path, profile->paths) {
    if (path - profile->paths.at == program) continue;
    SCT_EACH (times, path->class_times) {
      struct overlap *own = &overlaps[times->rank_class];
      double work = times->work.all.sum + times->io.sum;
      own->has_timers = true;
      add_share(&own->work, path, work);
      add_share(&own->time, path, work + times->wait.sum);
      if (times->calls >= REPEATED * times->time.count) add_share(&own->repeated_work, path, work);
    }
  }
  return overlaps;
}

static bool is_mostly_shared(const struct share *share, size_t rank_class) {
  return share->all > 0 && share->shared[rank_class] >= share->all / 2;
}

/* A server may do most of its little work in the set-up that all ranks run. */
static bool takes_part_in(const struct overlap *own, size_t rank_class) {
  return is_mostly_shared(&own->work, rank_class) &&
         (is_mostly_shared(&own->time, rank_class) ||
          is_mostly_shared(&own->repeated_work, rank_class));
}

static bool only_serves(const struct sct_rank_class *rank_class) {
  return rank_class->busy.sum < NEXT_TO_NO_WORK * rank_class->time.sum;
}

/* A few ranks that hardly work, and run none of the timers in which many others do. */
static bool serves(const struct sct_profile *profile, const struct overlap *overlaps, size_t server,
                   size_t worker) {
  const struct sct_rank_class *classes = profile->rank_classes.at;
  return only_serves(&classes[server]) && !only_serves(&classes[worker]) &&
         classes[server].time.count < classes[worker].time.count &&
         overlaps[worker].work.shared[server] < NEXT_TO_NO_WORK * overlaps[worker].work.all;
}

static bool have_one_job(const struct sct_profile *profile, const struct overlap *overlaps,
                         size_t i, size_t j) {
  const struct sct_rank_class *a = &profile->rank_classes.at[i], *b = &profile->rank_classes.at[j];
  if (a->program != b->program || a->community != b->community ||
      a->community_size != b->community_size)
    return false;
  if (overlaps[i].has_timers && overlaps[j].has_timers)
    return (takes_part_in(&overlaps[i], j) || takes_part_in(&overlaps[j], i)) &&
           !serves(profile, overlaps, i, j) && !serves(profile, overlaps, j, i);
  bool other_calls = a->operations && b->operations && !(a->operations & b->operations);
  return !(other_calls && (only_serves(a) || only_serves(b)));
}

/* Gives each class the lowest of the classes that it is linked with, directly or through others. */
static void link_classes(const struct sct_profile *profile, size_t count, size_t *lowest) {
  struct overlap *overlaps = overlaps_of(profile);
  for (size_t i = 0; i < count; i++) {
    lowest[i] = i;
    for (size_t j = 0; j < i; j++) {
      if (!have_one_job(profile, overlaps, i, j)) continue;
      size_t from = lowest[i] > lowest[j] ? lowest[i] : lowest[j],
             to = lowest[i] + lowest[j] - from;
      for (size_t k = 0; k <= i; k++)
        if (lowest[k] == from) lowest[k] = to;
    }
  }
  free(overlaps);
}

static struct sct_group *add_group(sct_groups *groups, const struct sct_profile *profile) {
  struct sct_group *group = SCT_PUSH(*groups);
  group->times = sct_alloc(profile->paths.count, sizeof *group->times);
  return group;
}

static struct sct_spread even_spread(int count, double sum) {
  return (struct sct_spread){.count = count, .min = sum / count, .max = sum / count, .sum = sum};
}

/* Seconds of all ranks in the timers inside one. */
struct inner_sums {
  double work, wait, ideal_wait;
  bool any;
};

/* A reduced profile from before there were classes, or one that a script wrote, has only the sums
 * of its paths. They tell the work of a timer with its children, and only the mean of its own. */
static void estimate_times(struct sct_group *group, const struct sct_profile *profile) {
  int program = sct_profile_program(profile);
  struct inner_sums *inside = sct_alloc(profile->paths.count, sizeof *inside);
  double longest = 0;
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    const struct sct_pop_inputs *inputs = &path->pop_inputs;
    int count = path->time.count, parent = sct_enclosing_path(profile, (int)i, program);
    if (!count) continue;
    struct sct_class_times *times = &group->times[i];
    *times = (struct sct_class_times){
        .calls = (double)path->calls, .time = path->time, .all_work = path->time};
    if (inputs->cpus) {
      bool outside = !isnan(inputs->outside_sum + inputs->outside_max);
      times->all_work = even_spread(count, (outside ? inputs->outside_sum : inputs->useful_sum) /
                                               inputs->cpus * count);
      times->all_work.max =
          fmax(times->all_work.max, outside ? inputs->outside_max : inputs->useful_max);
      times->all_work.max_rank = inputs->busiest_rank;
    }
    double wait = fmax(0, path->time.sum - times->all_work.sum);
    double ideal_wait = fmax(0, wait - (inputs->elapsed - inputs->ideal) * count);
    times->work.all = inside[i].any
                          ? even_spread(count, fmax(0, times->all_work.sum - inside[i].work))
                          : times->all_work;
    times->work.most = sct_ranking_of(times->work.all.max, times->work.all.max_rank).most;
    if (inputs->cpus) times->wait = even_spread(count, fmax(0, wait - inside[i].wait));
    times->ideal_wait = fmax(0, ideal_wait - inside[i].ideal_wait);
    if (parent >= 0) {
      inside[parent].work += times->all_work.sum;
      inside[parent].wait += wait;
      inside[parent].ideal_wait += ideal_wait;
      inside[parent].any = true;
    }
    if (path->time.max < longest) continue;
    longest = path->time.max;
    group->sum.time = path->time;
    group->sum.busy = times->all_work;
  }
  if (group->sum.time.count < profile->run.ranks)
    group->sum.time = group->sum.busy =
        even_spread(profile->run.ranks, longest * profile->run.ranks);
  sct_set_add(&group->sum.ranks, 0, profile->run.ranks - 1);
  free(inside);
}

static const char *title_after(const struct sct_profile *profile, const struct sct_path *timer) {
  return timer->context ? profile->contexts.at[timer->context].name : timer->name;
}

/* The group's longest path that no other group runs, or NULL. Names settle a tie, as a job and its
 * file have their paths in different orders. */
static const struct sct_path *own_timer(const struct sct_profile *profile,
                                        const struct sct_group *group) {
  const struct sct_path *found = NULL;
  double most = 0;
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_class_times *times = &group->times[i];
    const struct sct_path *path = &profile->paths.at[i];
    int order = SCT_ORDER(times->all_work.sum, most);
    if (!order && found) order = strcmp(title_after(profile, found), title_after(profile, path));
    if (times->time.count != path->time.count || order <= 0) continue;
    most = times->all_work.sum;
    found = path;
  }
  return found;
}

static void give_title(const struct sct_profile *profile, const sct_groups *groups,
                       struct sct_group *group) {
  const char *name = group->sum.program;
  SCT_EACH (other, *groups)
    if (other != group && other->sum.program == name) name = NULL;
  const struct sct_path *timer = name || groups->count == 1 ? NULL : own_timer(profile, group);
  if (timer) name = title_after(profile, timer);
  char *ranks = sct_set_text(&group->sum.ranks, SCT_FEW_RANGES);
  group->named = name;
  group->title =
      name ? sct_copy(name) : sct_format("rank%s %s", group->sum.time.count == 1 ? "" : "s", ranks);
  free(ranks);
}

static double balance_of(const struct sct_profile *profile, const struct sct_group *group) {
  int program = sct_profile_program(profile);
  bool observed = program >= 0 && group->times[program].wait.count;
  return observed ? sct_spread_mean(&group->sum.busy) / group->sum.busy.max : NAN;
}

static int order_groups(const void *left, const void *right) {
  const sct_number_set *a = &((const struct sct_group *)left)->sum.ranks,
                       *b = &((const struct sct_group *)right)->sum.ranks;
  return SCT_ORDER(a->count ? a->at->first : 0, b->count ? b->at->first : 0);
}

sct_groups sct_groups_of(const struct sct_profile *profile) {
  sct_groups groups = {0};
  size_t count = profile->rank_classes.count < SCT_MOST_RANK_CLASSES ? profile->rank_classes.count
                                                                     : SCT_MOST_RANK_CLASSES;
  size_t lowest[SCT_MOST_RANK_CLASSES], group_of[SCT_MOST_RANK_CLASSES];
  link_classes(profile, count, lowest);
  for (size_t i = 0; i < count; i++) {
    const struct sct_rank_class *rank_class = &profile->rank_classes.at[i];
    group_of[i] = lowest[i] == i ? groups.count : group_of[lowest[i]];
    if (lowest[i] == i) add_group(&groups, profile)->sum.program = rank_class->program;
    sct_rank_class_add(&groups.at[group_of[i]].sum, rank_class);
  }
  SCT_EACH (path, profile->paths)
    SCT_EACH (times, path->class_times)
      if ((size_t)times->rank_class < count && path->time.count)
        sct_class_times_add(&groups.at[group_of[times->rank_class]].times[path - profile->paths.at],
                            times);
  if (!count) estimate_times(add_group(&groups, profile), profile);
  SCT_SORT(groups, order_groups);
  SCT_EACH (group, groups) {
    give_title(profile, &groups, group);
    group->balance = balance_of(profile, group);
  }
  return groups;
}

void sct_groups_free(sct_groups *groups) {
  SCT_EACH (group, *groups) {
    free(group->title);
    free(group->sum.ranks.at);
    free(group->times);
  }
  free(groups->at);
  *groups = (sct_groups){0};
}
