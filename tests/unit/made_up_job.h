/* A job of any size whose ranks are made as they are visited, as they arrive at a real root. Timer
 * t on rank r took made_up_time(r, t) in t + 1 calls. */
#ifndef SCT_TESTS_MADE_UP_JOB_H
#define SCT_TESTS_MADE_UP_JOB_H

#include "profile/ranks.h"

#include <stdio.h>

static inline double made_up_time(int rank, int timer) { return (rank + 1) / 7.0 + timer; }

static inline bool visit_made_up_ranks(const struct sct_view *view, int context, sct_visitor *visit,
                                       void *data) {
  (void)context;
  struct sct_profile *profile = view->source;
  for (int rank = 0; rank < profile->run.ranks; rank++) {
    char host[64];
    snprintf(host, sizeof host, "node%05d.cluster.example", rank / 128);
    struct sct_process process = {
        .rank = rank, .threads = 1, .team = 1, .host = sct_intern(profile, host), .elapsed = 1e5};
    *SCT_PUSH(process.memberships) = (struct sct_membership){0, rank};
    for (int timer = 0; timer < (int)profile->paths.count; timer++) {
      double time = made_up_time(rank, timer);
      *SCT_PUSH(process.timers) = profile->paths.at[timer].name;
      *SCT_PUSH(process.rows) = (struct sct_row){.path = timer,
                                                 .timer = timer,
                                                 .thread = SCT_SERIAL_PHASE,
                                                 .calls = (uint64_t)timer + 1,
                                                 .time = time,
                                                 .min = time / (timer + 1),
                                                 .max = time / (timer + 1)};
    }
    visit(&process, data);
    sct_process_free(&process);
  }
  return true;
}

static inline void fold_made_up_rank(const struct sct_process *process, void *profile) {
  sct_fold_process(profile, process);
}

/* Every timer is a child of the first. */
static inline struct sct_view made_up_job(struct sct_profile *profile, int ranks, int timers) {
  *profile = sct_profile_empty();
  profile->run = (struct sct_run){
      .ranks = ranks, .threads = 1, .mpi = true, .complete = true, .started = 1e9, .elapsed = 1e5};
  profile->choices.nested = true;
  int context = sct_profile_context(profile, "model", 0);
  profile->contexts.at[context].size = ranks;
  for (int timer = 0; timer < timers; timer++) {
    char name[32];
    snprintf(name, sizeof name, "timer %d", timer);
    sct_profile_path(profile, context, timer ? 0 : -1, name);
  }
  struct sct_view view = {
      .profile = profile, .each_process = visit_made_up_ranks, .source = profile};
  sct_each_process(&view, SCT_ALL_CONTEXTS, fold_made_up_rank, profile);
  return view;
}

#endif
