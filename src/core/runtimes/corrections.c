#include "core/runtimes/corrections.h"

#include "core/metrics/totals.h"

#include <string.h>

/* As the time was measured before, it counts even if a pause has begun since. */
static void add(struct sct_thread *self, int metric, int64_t ticks) {
  if (ticks) sct_thread_add_measured(self, metric, (double)ticks);
}

void sct_correct_before_mpi(struct sct_thread *self, uint64_t now, bool is_poll) {
  SCT_STORE(self->activity.polls, is_poll);
  sct_rank_review_if_due(now);
  if (!is_poll && SCT_LOAD(sct_rank_state.has_open_waits) && self == SCT_LOAD(sct_rank_state.main))
    sct_rank_drop_open_waits();
}

static bool is_collective(const struct sct_operation_type *type) {
  static const char *const roles[] = {"barrier", "one2all", "all2one", "all2all",
                                      "other collective"};
  for (size_t i = 0; i < SCT_LENGTH(roles); i++)
    if (strcmp(type->role, roles[i]) == 0) return true;
  return false;
}

void sct_correct_after_mpi(struct sct_thread *self, uint64_t now, int64_t ticks,
                           const struct sct_operation_type *type) {
  sct_rank_review_after_call(now, ticks);
  if (SCT_LOAD(sct_rank_state.has_open_waits) && !SCT_LOAD(self->activity.polls)) {
    sct_rank_wait_ends(self);
    /* A mere message may be a heartbeat, but a collective call is a step of the job's own work. */
    if (is_collective(type)) sct_rank_drop_open_waits();
  }
  sct_correct_hidden_mpi(self, ticks);
}

void sct_correct_hidden_mpi(struct sct_thread *self, int64_t ticks) {
  int64_t hidden = self->activity.in_team ? 0 : sct_take_correction(self, SCT_HIDDEN_MPI, ticks);
  add(self, SCT_MPI_TIME, -hidden);
}

void sct_correct_barrier(struct sct_thread *self, int metric, int64_t ticks) {
  int64_t for_mpi = sct_take_correction(self, SCT_BARRIER_FOR_MPI, ticks);
  add(self, metric, -for_mpi);
  add(self, SCT_MPI_TIME, for_mpi);
  if (SCT_LOAD(self->in_region)) add(self, SCT_REGION_MPI_TIME, for_mpi);
}

void sct_correct_io(struct sct_thread *self, uint64_t now, int64_t ticks) {
  sct_rank_review_after_call(now, ticks);
  sct_thread_add_reentrant(self, SCT_SHARED_IO_TIME,
                           sct_take_correction(self, SCT_SHARED_IO, ticks));
  sct_thread_add_reentrant(self, SCT_IO_DELAY, -sct_take_correction(self, SCT_HIDDEN_IO, ticks));
}

int64_t sct_correct_join(struct sct_thread *self, int64_t ticks, int threads) {
  int64_t held = sct_take_correction(self, SCT_TEAM_HELD, ticks) * threads;
  int64_t unbooked = held - sct_take_correction(self, SCT_TEAM_BOOKED, held);
  add(self, SCT_JOIN_MPI_TIME, unbooked);
  return unbooked;
}

void sct_book_awaited_now(struct sct_thread *self) {
  /* A correction that arrives in a parallel region is of the time before it. */
  if (self->activity.in_team) return;
  add(self, SCT_MPI_TIME, sct_take_correction(self, SCT_AWAITED_MPI, INT64_MAX));
  sct_thread_add_reentrant(self, SCT_IO_DELAY,
                           sct_take_correction(self, SCT_AWAITED_IO, INT64_MAX));
}

int64_t sct_pending_correction(const struct sct_thread *thread, int metric) {
  const _Atomic int64_t *pending = thread->activity.corrections;
  if (metric == SCT_MPI_TIME) return pending[SCT_AWAITED_MPI] - pending[SCT_HIDDEN_MPI];
  return metric == SCT_IO_DELAY ? pending[SCT_AWAITED_IO] : 0;
}
