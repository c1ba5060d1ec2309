/* Follows what a rank with several threads does, by the rule of core/runtimes/rank_rule.h.
 *
 * A thread books its own calls as if it were alone. Now and then, as a call begins or ends or a
 * sample is taken, it also reviews the time since the last review: it reads every thread's clocks,
 * applies the rule, and leaves corrections with the threads that they concern. Each thread enters
 * those in its own totals (core/runtimes/corrections.h). So threads share no memory that they write
 * on every call, and a rank of one thread pays one comparison.
 *
 * The main thread here is the one that runs "(program)". Its rows speak for the rank. */
#ifndef SCT_CORE_RUNTIMES_RANK_STATE_H
#define SCT_CORE_RUNTIMES_RANK_STATE_H

#include "core/timers/thread.h"

struct sct_rank_state {
  _Atomic uint64_t review_due; /* ticks; 0 until the rank has had a second thread */
  _Atomic(struct sct_thread *) main;
  _Atomic int64_t
      ended_lifetimes; /* ticks, summed over the threads outside teams that have ended */
  atomic_bool has_open_waits;
  atomic_bool shares_io; /* so the main thread's own I/O is not the rank's */
};
extern struct sct_rank_state sct_rank_state __attribute__((visibility("hidden")));

static inline bool sct_rank_has_threads(void) { return SCT_LOAD(sct_rank_state.review_due); }

/* Does nothing if another thread is at it. Safe in a signal handler. */
void sct_rank_review(uint64_t now);

static inline void sct_rank_review_if_due(uint64_t now) {
  if (now >= SCT_LOAD(sct_rank_state.review_due)) sct_rank_review(now);
}

/* The same at the end of a call of `ticks`, whose corrections the caller is about to take. After a
 * long one it waits for a review on another thread, as no later call may have room for them. */
void sct_rank_review_or_await(uint64_t now, int64_t ticks);

static inline void sct_rank_review_after_call(uint64_t now, int64_t ticks) {
  if (now >= SCT_LOAD(sct_rank_state.review_due)) sct_rank_review_or_await(now, ticks);
}

/* The same after the caller has credited its clock with `ticks` that earlier reviews missed. */
static inline void sct_rank_review_after_credit(uint64_t now, int64_t ticks) {
  if (now + (uint64_t)ticks >= SCT_LOAD(sct_rank_state.review_due)) sct_rank_review(now);
}

/* A thread outside the team may wait in MPI all the time, for a message that stops the job. So the
 * time in which it alone could hold the rank up is kept as its `open_wait`. That counts when its
 * call returns or its poll succeeds, and is dropped if the rank goes on without it. */
void sct_rank_wait_ends(struct sct_thread *self);
void sct_rank_drop_open_waits(void);
/* Ticks. For a snapshot, which cannot wait to see how it ends. */
int64_t sct_rank_longest_open_wait(void);

/* From the sampler's signal handler, which has interrupted the thread at `address`. */
void sct_rank_note_sample(struct sct_thread *self, uintptr_t address);

/* What has happened so far is to count for no timer. */
void sct_rank_state_restart(void);
void sct_rank_state_set_main(struct sct_thread *self);

/* On the thread itself, under sct_registry_lock. */
void sct_rank_state_begin_thread(struct sct_thread *self);
void sct_rank_state_end_thread(struct sct_thread *self);

/* For a thread that works only while another does, so that its CPU time tells nothing new. */
void sct_rank_state_leave_out(struct sct_thread *self);

void sct_rank_state_forked(void);
void sct_rank_state_clear(void);

#endif
