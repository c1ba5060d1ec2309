/* How a thread enters the corrections that the reviews of core/runtimes/rank_state.h have left with
 * it. */
#ifndef SCT_CORE_RUNTIMES_CORRECTIONS_H
#define SCT_CORE_RUNTIMES_CORRECTIONS_H

#include "core/runtimes/rank_state.h"

/* Takes up to `most` ticks. A review covers many short calls, and each of the next ones takes no
 * more than its own length, so that no timer loses more than it has. */
static inline int64_t sct_take_correction(struct sct_thread *self, enum sct_correction kind,
                                          int64_t most) {
  int64_t ticks = SCT_LOAD(self->activity.corrections[kind]);
  if (ticks > most) ticks = most;
  if (ticks <= 0) return 0;
  self->activity.corrections[kind] -= ticks;
  return ticks;
}

/* These are for while sct_rank_has_threads(). sct_correct_io is safe in a signal handler. */
void sct_correct_before_mpi(struct sct_thread *self, uint64_t now, bool is_poll);
void sct_correct_after_mpi(struct sct_thread *self, uint64_t now, int64_t ticks,
                           const struct sct_operation_type *type);
/* After `ticks` that have gone to SCT_MPI_TIME. */
void sct_correct_hidden_mpi(struct sct_thread *self, int64_t ticks);
/* After the thread has waited in its team for `ticks`, which have gone to `metric`. */
void sct_correct_barrier(struct sct_thread *self, int metric, int64_t ticks);
void sct_correct_io(struct sct_thread *self, uint64_t now, int64_t ticks);

/* For the main thread, at the end of a region. Returns the ticks that the team's threads waited for
 * one of them in MPI, and have not booked as that because they had finished their part. */
int64_t sct_correct_join(struct sct_thread *self, int64_t ticks, int threads);

static inline bool sct_has_awaited(const struct sct_thread *self) {
  return SCT_LOAD(self->activity.corrections[SCT_AWAITED_MPI]) ||
         SCT_LOAD(self->activity.corrections[SCT_AWAITED_IO]);
}

void sct_book_awaited_now(struct sct_thread *self);
/* Before a timer starts or stops: gives the open ones the time in which the main thread waited for
 * other threads' calls. */
static inline void sct_book_awaited(struct sct_thread *self) {
  if (sct_has_awaited(self)) sct_book_awaited_now(self);
}

/* For a capture: the ticks that the thread has yet to add to this metric of its open timers. */
int64_t sct_pending_correction(const struct sct_thread *thread, int metric);

#endif
