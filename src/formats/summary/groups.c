#include "formats/summary/groups.h"

#include "profile/rank_classes.h"

#include <math.h>

/* It has paths and contexts of its own, and no operations yet. */
static struct sct_profile borrow(const struct sct_profile *profile) {
  struct sct_profile copy = *profile;
  copy.paths = sct_profile_empty().paths;
  copy.contexts = sct_profile_empty().contexts;
  SCT_EACH (context, profile->contexts) *SCT_PUSH(copy.contexts) = *context;
  SCT_EACH (path, profile->paths) {
    struct sct_path *own = SCT_PUSH(copy.paths);
    *own = *path;
    own->operations = (struct sct_path){0}.operations;
  }
  return copy;
}

void sct_borrowed_free(struct sct_profile *borrowed) {
  SCT_EACH (path, borrowed->paths) free(path->operations.at);
  free(borrowed->paths.at);
  free(borrowed->contexts.at);
}

/* Operations are summed over all groups, but name their ranks at either extreme. */
static bool is_own(const struct sct_group *group, size_t path,
                   const struct sct_operation *operation) {
  bool own = operation->time.count <= group->parts[path].time.count;
  for (int i = 0; i < operation->named; i++)
    own &= sct_set_has(&group->sum.ranks, operation->most[i].rank) &&
           sct_set_has(&group->sum.ranks, operation->least[i].rank);
  return own;
}

/* A group's sums know ranks but not threads, so a rank counts as one CPU. */
static void take_part(struct sct_path *path, const struct sct_path_part *part) {
  const struct sct_spread *work = &part->all_work;
  path->time = part->time;
  path->calls = (uint64_t)fmin(fmax(part->calls, 0), 0x1p63);
  path->self = path->thread_time = path->even_time = part->time.sum;
  path->slowest_host = path->busiest_host = NULL;
  path->slowest_thread = SCT_SERIAL_PHASE;
  path->usage = (struct sct_usage){.cpus = part->wait.count,
                                   .busiest_rank = work->max_rank,
                                   .elapsed = part->time.max,
                                   .useful_sum = work->sum,
                                   .useful_max = work->max,
                                   .ideal = NAN,
                                   .outside_sum = work->sum,
                                   .outside_max = work->max};
}

struct sct_profile sct_profile_of_group(const struct sct_profile *profile,
                                        const struct sct_group *group) {
  struct sct_profile own = borrow(profile);
  int program = sct_profile_program(profile);
  SCT_EACH (context, own.contexts)
    if (context->ranks > group->sum.time.count) context->ranks = group->sum.time.count;
  for (size_t i = 0; i < own.paths.count; i++) {
    const struct sct_path *whole = &profile->paths.at[i];
    bool mixed = group->parts[i].time.count != whole->time.count;
    if (mixed) take_part(&own.paths.at[i], &group->parts[i]);
    SCT_EACH (operation, whole->operations)
      if (!mixed || is_own(group, i, operation)) *SCT_PUSH(own.paths.at[i].operations) = *operation;
  }
  for (size_t i = 0; i < own.paths.count; i++) {
    int parent = sct_enclosing_path(profile, (int)i, program);
    if (parent < 0 || own.paths.at[parent].time.count == profile->paths.at[parent].time.count)
      continue;
    own.paths.at[parent].self = fmax(0, own.paths.at[parent].self - group->parts[i].time.sum);
  }
  return own;
}

static bool is_mixed(const sct_groups *groups, size_t path) {
  int count = 0;
  SCT_EACH (group, *groups) count += group->parts[path].time.count > 0;
  return count > 1;
}

struct sct_profile sct_profile_between_groups(const struct sct_profile *profile,
                                              const sct_groups *groups) {
  struct sct_profile between = borrow(profile);
  for (size_t i = 0; i < between.paths.count; i++)
    SCT_EACH (operation, profile->paths.at[i].operations) {
      bool shared = is_mixed(groups, i);
      SCT_EACH (group, *groups) shared &= !is_own(group, i, operation);
      if (shared) *SCT_PUSH(between.paths.at[i].operations) = *operation;
    }
  return between;
}

struct sct_profile sct_profile_unmixed(const struct sct_profile *profile,
                                       const sct_groups *groups) {
  struct sct_profile unmixed = borrow(profile);
  int program = sct_profile_program(profile);
  for (size_t i = 0; i < unmixed.paths.count; i++) {
    if ((int)i == program || !is_mixed(groups, i)) continue;
    unmixed.paths.at[i].history.count = 0;
    unmixed.paths.at[i].usage.cpus = 0;
  }
  return unmixed;
}

char *sct_group_heading(const struct sct_group *group) {
  const struct sct_rank_kind *sum = &group->sum;
  char *ranks = sct_set_text(&sum->ranks), *text = sct_copy("Group");
  if (group->named) sct_append(&text, " '%s',", group->title);
  sct_append(&text, " %srank%s %s: %s", group->named ? "" : "of ", sum->time.count > 1 ? "s" : "",
             ranks, sct_duration(sum->time.max).text);
  if (isfinite(group->balance)) {
    if (sum->time.count > 1)
      sct_append(&text, ", load balance %s", sct_percent(group->balance).text);
    sct_append(&text, ", %s in MPI", sct_percent(1 - sum->busy.sum / sum->time.sum).text);
  }
  free(ranks);
  return text;
}
