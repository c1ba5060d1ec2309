/* What the calling thread does in an outermost parallel region. Both ways of watching OpenMP, the
 * wrappers of libgomp and the OMPT tool, report to libsct through this. */
#ifndef SCT_INTERCEPT_OPENMP_TEAM_H
#define SCT_INTERCEPT_OPENMP_TEAM_H

#include "intercept/process/connection.h"

#include <stddef.h>

enum sct_team_activity {
  SCT_WORKING = SCT_STATE_USEFUL,
  SCT_WAITING = SCT_STATE_WAITING,
  SCT_LOCKED_OUT = SCT_STATE_OVERHEAD,
  SCT_FINISHED, /* in the barrier that closes the region, or past it */
};

struct sct_member {
  const struct sct_parallel_region *region; /* NULL if the thread is in no team that is measured */
  enum sct_team_activity activity;
  /* A worker of a team that is not measured, as a nested one, is only sampled: under `timer`. */
  bool assists;
  const void *timer;
};

extern _Thread_local struct sct_member sct_member SCT_HIDDEN SCT_TLS_MODEL;

/* For code from GCC on a runtime with OMPT, which takes our wrapper for the place of a region: the
 * outlined function of the region that the thread is about to open. NULL otherwise. */
extern _Thread_local const void *sct_outlined SCT_HIDDEN SCT_TLS_MODEL;

/* Whether a region that this thread opened now, outside any other, would be measured. */
static inline bool sct_team_measurable(void) {
  return sct_core && !sct_call_depth && !sct_member.region;
}

/* Whether the workers of a region that this thread opened now could at least be sampled. */
static inline bool sct_team_can_assist(void) { return sct_core && !sct_call_depth; }

/* Has a worker of a team that is not measured sampled. `timer` is what the hook sampled_timer gave
 * the thread that opened the region. */
static inline void sct_team_assist(const void *timer) {
  sct_member.activity = SCT_WORKING;
  sct_member.assists = true;
  sct_member.timer = timer;
  sct_core->threads.assist(timer, SCT_ASSISTING);
}

static inline void sct_team_fork(struct sct_parallel_region *region, const void *code,
                                 const struct sct_region_call *call) {
  sct_core->threads.region_fork(region, code, call);
  if (!region->opener) region->timer = (void *)sct_core->threads.sampled_timer();
}

/* At the start of an implicit task. `region` may be NULL. */
static inline void sct_team_enter(const struct sct_parallel_region *region, bool is_opener) {
  if (sct_member.assists) sct_core->threads.assist(NULL, SCT_NO_ASSISTANT);
  sct_member = (struct sct_member){.region = region, .activity = SCT_WORKING};
  if (!region) return;
  sct_core->threads.work_begin(region, true);
  /* libsct measures only the regions of the main thread. */
  if (!region->opener && !is_opener) sct_team_assist(region->timer);
}

/* Returns the activity to go back to. */
static inline enum sct_team_activity sct_team_switch(enum sct_team_activity next) {
  enum sct_team_activity previous = sct_member.activity;
  if (next == previous || (!sct_member.region && !sct_member.assists)) return previous;
  sct_member.activity = next;
  if (sct_member.assists)
    sct_core->threads.assist(sct_member.timer,
                             next == SCT_WORKING ? SCT_ASSISTING : SCT_IDLE_ASSISTANT);
  if (!sct_member.region) return previous;
  if (previous == SCT_FINISHED) sct_core->threads.work_begin(sct_member.region, false);
  enum sct_team_activity from = previous == SCT_FINISHED ? SCT_WORKING : previous;
  enum sct_team_activity to = next == SCT_FINISHED ? SCT_WORKING : next;
  if (from != to) sct_core->calls.enter((enum sct_thread_state)to);
  if (next == SCT_FINISHED) sct_core->threads.work_end();
  return previous;
}

/* Tell libsct if the program has an OpenMP runtime that neither way can see. The second may start
 * that runtime, so it is for the end of the program. */
void sct_team_check_early(void);
void sct_team_check_late(void);

/* Says that the runtime gets another OMPT tool in place of ours. */
void sct_team_note_other_tool(void);

/* Set once a runtime has accepted the OMPT tool. */
extern bool sct_ompt_active SCT_HIDDEN;

#endif
