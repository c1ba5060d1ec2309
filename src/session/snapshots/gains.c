#include "session/snapshots/gains.h"

#include "profile/ranks.h"

#include <math.h>

void sct_name_totals_free(struct sct_name_totals *totals) {
  sct_names_free(&totals->names);
  free(totals->of_name.at);
  *totals = (struct sct_name_totals){0};
}

static void add_up(struct sct_name_totals *totals, const struct sct_profile *profile) {
  SCT_EACH (path, profile->paths) {
    size_t index = (size_t)sct_names_add(&totals->names, path->name);
    if (index == totals->of_name.count) SCT_PUSH(totals->of_name);
    totals->of_name.at[index].self += path->self;
    totals->of_name.at[index].calls += path->calls;
  }
}

void sct_snapshot_set_gains(struct sct_snapshot *snapshot, const struct sct_name_totals *before,
                            struct sct_name_totals *now) {
  sct_fold_process(&snapshot->profile, &snapshot->process);
  add_up(now, &snapshot->profile);
  now->elapsed = snapshot->process.elapsed;
  snapshot->window = fmax(0, now->elapsed - before->elapsed);
  for (size_t i = 0; i < now->of_name.count; i++) {
    struct sct_gain gain = now->of_name.at[i];
    gain.name = sct_intern(&snapshot->profile, now->names.texts.at[i]);
    int known = sct_names_find(&before->names, gain.name);
    const struct sct_gain *earlier = known < 0 ? NULL : &before->of_name.at[known];
    /* With fewer calls than before, the timer was reset, and all that it has is new. */
    if (earlier && earlier->calls <= gain.calls) {
      gain.self = fmax(0, gain.self - earlier->self);
      gain.calls -= earlier->calls;
    }
    if (gain.self > 0 || gain.calls) *SCT_PUSH(snapshot->gains) = gain;
  }
}
