#include "report/group_profile.h"

#include <math.h>

/* A group's sums know ranks but not threads, so a rank counts as one CPU. */
static void take_times(struct sct_path *path, const struct sct_class_times *times) {
  const struct sct_spread *work = &times->all_work;
  path->time = times->time;
  path->calls = (uint64_t)fmin(fmax(times->calls, 0), 0x1p63);
  path->self = path->thread_time = path->even_time = times->time.sum;
  path->slowest_host = path->busiest_host = NULL;
  path->slowest_thread = SCT_SERIAL_PHASE;
  path->pop_inputs = (struct sct_pop_inputs){.cpus = times->wait.count,
                                             .busiest_rank = work->max_rank,
                                             .elapsed = times->time.max,
                                             .useful_sum = work->sum,
                                             .useful_max = work->max,
                                             .ideal = NAN,
                                             .outside_sum = work->sum,
                                             .outside_max = work->max};
}

struct sct_profile sct_profile_of_group(const struct sct_profile *profile,
                                        const struct sct_group *group) {
  struct sct_profile own = *profile;
  own.paths = sct_profile_empty().paths;
  own.contexts = sct_profile_empty().contexts;
  SCT_EACH (context, profile->contexts) *SCT_PUSH(own.contexts) = *context;
  SCT_EACH (context, own.contexts)
    if (context->ranks > group->sum.time.count) context->ranks = group->sum.time.count;
  SCT_EACH (whole, profile->paths) {
    const struct sct_class_times *times = &group->times[whole - profile->paths.at];
    struct sct_path *path = SCT_PUSH(own.paths);
    *path = *whole;
    if (times->time.count != whole->time.count) take_times(path, times);
  }
  int program = sct_profile_program(profile);
  for (size_t i = 0; i < own.paths.count; i++) {
    int parent = sct_enclosing_path(profile, (int)i, program);
    if (parent < 0 || own.paths.at[parent].time.count == profile->paths.at[parent].time.count)
      continue;
    own.paths.at[parent].self = fmax(0, own.paths.at[parent].self - group->times[i].time.sum);
  }
  return own;
}
