/* Keeps the log of hooks/log.h in a fixed budget, with the thread's timer calls and samples.
 *
 * A short run fits whole. A longer one is cut into equal blocks of time, each of which has a window
 * that opens at a point chosen by a hash, and closes when it has its share of the budget. When the
 * log is full the blocks double in length. Of two points one stays, so a rank with longer blocks
 * has only windows that the others have too, and the ranks need not talk. */
#ifndef SCT_CORE_RUNTIMES_CALL_LOG_H
#define SCT_CORE_RUNTIMES_CALL_LOG_H

#include "base/likely.h"
#include "core/timers/thread.h"

/* The variants of the core's entries. A call's subject is its tally, and that of a mark or of a
 * call in a pause is the innermost open slot. Its ticks are the time in MPI since the last call,
 * without that on files. An opening has in its ticks the point from which its window counts. A
 * timer's variant says whether its call was around one of MPI. */
enum { SCT_CALL_WITH_TALLY = 1, SCT_CALL_WITH_ENTRIES = 2, SCT_CALL_IN_PAUSE = 4 };

struct sct_call_log {
  struct sct_shared_log shared;
  uint64_t due;    /* ticks: a call that ends from then on concerns the log */
  uint64_t origin; /* ticks */
  struct sct_thread *thread;
  _Atomic int64_t most_bytes;
  /* At the last sct_call_log_mark: the ticks, the count, and whether a window was open. */
  uint64_t marked;
  int marked_count;
  bool was_open_at_mark;
};
extern struct sct_call_log sct_call_log __attribute__((visibility("hidden")));

/* For the calling thread. NULL, after a warning, if memory ran out. */
struct sct_shared_log *sct_call_log_begin(int world_size, size_t bytes);
/* The memory that it has taken so far, for any thread. */
static inline int64_t sct_call_log_bytes(void) { return SCT_LOAD(sct_call_log.most_bytes); }

/* `tally` is NULL in a pause. */
void sct_call_log_call(struct sct_thread *self, const struct sct_tally *tally, uint64_t now);
static inline void sct_log_call(struct sct_thread *self, const struct sct_tally *tally,
                                uint64_t now) {
  if (self->is_logged && SCT_UNLIKELY(now >= sct_call_log.due)) sct_call_log_call(self, tally, now);
}

static inline bool sct_logs_now(const struct sct_thread *thread) {
  return thread && thread == sct_hot.thread && thread->is_logged && sct_call_log.shared.is_open;
}
/* Both only if sct_logs_now(). They are safe in a signal handler. The first is for a call that
 * is ending, and is true if the log wants the timer's next too, however short. */
bool sct_call_log_timer(struct sct_slot *slot, uint64_t now, int64_t ticks);
void sct_call_log_sample(const struct sct_tally *frame, unsigned periods);

/* Ends the stretch of work here, so that none is partly in a pause or before a reset. */
void sct_call_log_cut(void);
/* A report replays the log up to here. With `ends`, so does any later one. */
void sct_call_log_mark(bool ends);

void sct_call_log_end_thread(struct sct_thread *self);
void sct_call_log_clear(void);

#endif
