#include "analysis/diagnosis/groups.h"

#include "profile/rank_classes.h"

#include <math.h>
#include <string.h>

/* Of a rank's time: with less work than this it only serves the others. */
static const double NEXT_TO_NO_WORK = 0.1;

/* A timer with fewer calls on a rank is part of setting up. */
static const double REPEATED = 3;

/* Seconds of one kind of rank, and how many of them are in timers that each other kind runs too. */
struct share {
  double all, shared[SCT_MOST_KINDS];
};

/* Of one kind of rank, in the program's timers. */
struct overlap {
  struct share work, repeated_work, time;
  bool has_timers;
};

static void add_share(struct share *share, const struct sct_path *path, double seconds) {
  share->all += seconds;
  SCT_EACH (other, path->parts) share->shared[other->kind] += seconds;
}

static struct overlap *overlaps_of(const struct sct_profile *profile) {
  struct overlap *overlaps = sct_alloc(SCT_MOST_KINDS, sizeof *overlaps);
  int program = sct_profile_program(profile);
  SCT_EACH (path, profile->paths) {
    if (path - profile->paths.at == program) continue;
    SCT_EACH (part, path->parts) {
      struct overlap *own = &overlaps[part->kind];
      double work = part->work.all.sum + part->io.sum;
      own->has_timers = true;
      add_share(&own->work, path, work);
      add_share(&own->time, path, work + part->wait.sum);
      if (part->calls >= REPEATED * part->time.count) add_share(&own->repeated_work, path, work);
    }
  }
  return overlaps;
}

static bool is_mostly_shared(const struct share *share, size_t kind) {
  return share->all > 0 && share->shared[kind] >= share->all / 2;
}

/* A server may do most of its little work in the set-up that all ranks run. */
static bool takes_part_in(const struct overlap *own, size_t kind) {
  return is_mostly_shared(&own->work, kind) &&
         (is_mostly_shared(&own->time, kind) || is_mostly_shared(&own->repeated_work, kind));
}

static bool only_serves(const struct sct_rank_kind *kind) {
  return kind->busy.sum < NEXT_TO_NO_WORK * kind->time.sum;
}

static bool have_one_job(const struct sct_profile *profile, const struct overlap *overlaps,
                         size_t i, size_t j) {
  const struct sct_rank_kind *a = &profile->kinds.at[i], *b = &profile->kinds.at[j];
  if (a->program != b->program || a->community != b->community ||
      a->community_size != b->community_size)
    return false;
  if (overlaps[i].has_timers && overlaps[j].has_timers)
    return takes_part_in(&overlaps[i], j) || takes_part_in(&overlaps[j], i);
  bool other_calls = a->operations && b->operations && !(a->operations & b->operations);
  return !(other_calls && (only_serves(a) || only_serves(b)));
}

/* Gives each kind the lowest of the kinds that it is linked with, directly or through others. */
static void link_kinds(const struct sct_profile *profile, size_t count, size_t *lowest) {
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
  group->parts = sct_alloc(profile->paths.count, sizeof *group->parts);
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

/* A reduced profile from before there were kinds, or one that a script wrote, has only the sums of
 * its paths. They tell the work of a timer with its children, and of its own time only the mean. */
static void estimate_parts(struct sct_group *group, const struct sct_profile *profile) {
  int program = sct_profile_program(profile);
  struct inner_sums *inside = sct_alloc(profile->paths.count, sizeof *inside);
  double longest = 0;
  for (size_t i = profile->paths.count; i-- > 0;) {
    const struct sct_path *path = &profile->paths.at[i];
    const struct sct_usage *usage = &path->usage;
    int count = path->time.count, parent = sct_enclosing_path(profile, (int)i, program);
    if (!count) continue;
    struct sct_path_part *part = &group->parts[i];
    *part = (struct sct_path_part){
        .calls = (double)path->calls, .time = path->time, .all_work = path->time};
    if (usage->cpus) {
      bool outside = !isnan(usage->outside_sum + usage->outside_max);
      part->all_work = even_spread(count, (outside ? usage->outside_sum : usage->useful_sum) /
                                              usage->cpus * count);
      part->all_work.max =
          fmax(part->all_work.max, outside ? usage->outside_max : usage->useful_max);
      part->all_work.max_rank = usage->busiest_rank;
    }
    double wait = fmax(0, path->time.sum - part->all_work.sum);
    double ideal_wait = fmax(0, wait - (usage->elapsed - usage->ideal) * count);
    part->work.all = inside[i].any
                         ? even_spread(count, fmax(0, part->all_work.sum - inside[i].work))
                         : part->all_work;
    for (int j = 0; j < sct_ranking_named(&part->work); j++)
      part->work.most[j] =
          (struct sct_rank_time){part->work.all.max_rank, j ? 0 : part->work.all.max};
    if (usage->cpus) part->wait = even_spread(count, fmax(0, wait - inside[i].wait));
    part->ideal_wait = fmax(0, ideal_wait - inside[i].ideal_wait);
    if (parent >= 0) {
      inside[parent].work += part->all_work.sum;
      inside[parent].wait += wait;
      inside[parent].ideal_wait += ideal_wait;
      inside[parent].any = true;
    }
    if (path->time.max < longest) continue;
    longest = path->time.max;
    group->sum.time = path->time;
    group->sum.busy = part->all_work;
  }
  if (group->sum.time.count < profile->run.ranks)
    group->sum.time = group->sum.busy =
        even_spread(profile->run.ranks, longest * profile->run.ranks);
  sct_set_add(&group->sum.ranks, 0, profile->run.ranks - 1);
  free(inside);
}

/* The group's longest path that no other group runs, or NULL. */
static const struct sct_path *own_timer(const struct sct_profile *profile,
                                        const struct sct_group *group) {
  const struct sct_path *found = NULL;
  double most = 0;
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path_part *part = &group->parts[i];
    if (part->time.count != profile->paths.at[i].time.count || !(part->all_work.sum > most))
      continue;
    most = part->all_work.sum;
    found = &profile->paths.at[i];
  }
  return found;
}

static void give_title(const struct sct_profile *profile, const sct_groups *groups,
                       struct sct_group *group) {
  const char *name = group->sum.program;
  SCT_EACH (other, *groups)
    if (other != group && other->sum.program == name) name = NULL;
  const struct sct_path *timer = name || groups->count == 1 ? NULL : own_timer(profile, group);
  if (timer) name = timer->context ? profile->contexts.at[timer->context].name : timer->name;
  char *ranks = sct_set_text(&group->sum.ranks);
  group->named = name;
  group->title =
      name ? sct_copy(name) : sct_format("rank%s %s", group->sum.time.count == 1 ? "" : "s", ranks);
  free(ranks);
}

static double balance_of(const struct sct_profile *profile, const struct sct_group *group) {
  int program = sct_profile_program(profile);
  bool observed = program >= 0 && group->parts[program].wait.count;
  return observed ? sct_spread_mean(&group->sum.busy) / group->sum.busy.max : NAN;
}

static int order_groups(const void *left, const void *right) {
  const sct_number_set *a = &((const struct sct_group *)left)->sum.ranks,
                       *b = &((const struct sct_group *)right)->sum.ranks;
  return SCT_ORDER(a->count ? a->at->first : 0, b->count ? b->at->first : 0);
}

sct_groups sct_groups_of(const struct sct_profile *profile) {
  sct_groups groups = {0};
  size_t count = profile->kinds.count < SCT_MOST_KINDS ? profile->kinds.count : SCT_MOST_KINDS;
  size_t lowest[SCT_MOST_KINDS], group_of[SCT_MOST_KINDS];
  link_kinds(profile, count, lowest);
  for (size_t i = 0; i < count; i++) {
    const struct sct_rank_kind *kind = &profile->kinds.at[i];
    group_of[i] = lowest[i] == i ? groups.count : group_of[lowest[i]];
    if (lowest[i] == i) add_group(&groups, profile)->sum.program = kind->program;
    sct_kind_add(&groups.at[group_of[i]].sum, kind);
  }
  SCT_EACH (path, profile->paths)
    SCT_EACH (part, path->parts)
      if ((size_t)part->kind < count && path->time.count)
        sct_part_add(&groups.at[group_of[part->kind]].parts[path - profile->paths.at], part);
  if (!count) estimate_parts(add_group(&groups, profile), profile);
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
    free(group->parts);
  }
  free(groups->at);
  *groups = (sct_groups){0};
}
