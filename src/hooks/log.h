/* The log of a rank's calls, from which the report replays the run. The MPI wrappers say what each
 * call sends, receives and waits for. The core adds the times, and decides which windows are kept.
 */
#ifndef SCT_HOOKS_LOG_H
#define SCT_HOOKS_LOG_H

#include "base/likely.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The ranks of a communicator form a tree, so that the replay can play its collectives by messages
 * after the program has freed it. A rank precedes its children, whose subtrees follow each other in
 * the order of their ranks. All numbers are of MPI_COMM_WORLD, and negative for a rank outside it.
 */
enum { SCT_TREE_FANOUT = 8 };
struct sct_comm_tree {
  int has_parent, parent;
  int child_count, children[SCT_TREE_FANOUT];
};

/* That of one position among `size`, with positions in place of ranks. */
static inline struct sct_comm_tree sct_tree_at(int position, int size) {
  struct sct_comm_tree tree = {0};
  for (int first = 0, end = size;;) {
    int stride = (end - first - 1 + SCT_TREE_FANOUT - 1) / SCT_TREE_FANOUT;
    if (first == position) {
      for (int child = first + 1; child < end; child += stride)
        tree.children[tree.child_count++] = child;
      return tree;
    }
    tree.has_parent = true;
    tree.parent = first;
    first += 1 + (position - first - 1) / stride * stride;
    if (first + stride < end) end = first + stride;
  }
}

/* An entry of the wrappers belongs to the next SCT_LOGGED_CALL. */
enum sct_entry_kind {
  SCT_LOGGED_SEND,       /* its variant is a send mode */
  SCT_LOGGED_RECEIVE,    /* its variant says whether it had a wildcard, and so is complete now */
  SCT_LOGGED_WILDCARD,   /* a receive is posted whose partner or tag is not known yet */
  SCT_LOGGED_CANCELLED,  /* takes a receive back */
  SCT_LOGGED_PROBE,      /* has found the message that the next receive on its channel gets */
  SCT_LOGGED_COLLECTIVE, /* its variant is a role */
  SCT_LOGGED_EMPTY,      /* a request that waits for no other rank */
  SCT_LOGGED_COMPLETION,
  SCT_LOGGED_UNFOLLOWED, /* the call may wait for something that the log does not tell */
  /* The core's. */
  SCT_LOGGED_CALL,
  SCT_LOGGED_TIMER,
  SCT_LOGGED_SAMPLE,
  SCT_LOGGED_OPENING, /* of a window */
};

/* Any mode in between is a standard send of that size class, which waits for its receiver only if
 * MPI does not buffer it. */
enum { SCT_SEND_NEVER_WAITS = 0, SCT_SEND_SYNCHRONOUS = 255 };

/* What a rank does in a collective. */
enum sct_collective_role {
  SCT_AWAITS_ALL,
  SCT_AWAITS_NONE, /* but another waits for it, as in a reduction */
  SCT_AWAITS_LOWER_RANKS,
  SCT_BROADCASTS,
  SCT_AWAITS_BROADCAST,
  SCT_IGNORES_BROADCAST,
};

/* A request of 0 stands for the blocking form. */
struct sct_log_entry {
  uint8_t kind, variant;
  int32_t number; /* a message's partner, a collective's turn, or how many the entry stands for */
  union {
    struct {
      uint64_t request;
      uint64_t channel;  /* a hash of the communicator and the tag */
      uint64_t checksum; /* of the partner, with this message in it */
    } message;
    struct {
      uint64_t request;
      uint64_t comm;
      const struct sct_comm_tree *tree;
    } collective;
    struct {
      uint64_t end;
      int64_t ticks;
      const void *subject;
    } timed;
  };
};

/* These count for the whole run. A checksum adds up the channels of all messages so far. Where the
 * sender's equals the receiver's, both have seen the same messages. That tells which send belongs
 * to which receive in a window, whatever was in flight at its start and however many tags there
 * are. */
struct sct_partner {
  uint64_t sent_checksum, received_checksum;
  _Atomic uint64_t messages, bytes; /* sent, by any thread */
};

struct sct_shared_log {
  bool is_open; /* entries are wanted now. It changes only as a call of the log's thread ends */
  atomic_bool is_busy; /* a signal handler must not write now */
  bool has_entries;    /* of the wrappers, for the call in progress */
  bool has_overflowed;
  int count, room;
  struct sct_log_entry *entries;
  int world_size;
  struct sct_partner *partners; /* by rank in MPI_COMM_WORLD */
};

/* These are for the log's thread. The first is false in a handler that has interrupted a writer. */
static inline bool sct_log_begin_writing(struct sct_shared_log *log) {
  if (SCT_UNLIKELY(atomic_load_explicit(&log->is_busy, memory_order_relaxed))) return false;
  atomic_store_explicit(&log->is_busy, true, memory_order_relaxed);
  atomic_signal_fence(memory_order_seq_cst);
  return true;
}

static inline void sct_log_end_writing(struct sct_shared_log *log) {
  atomic_signal_fence(memory_order_seq_cst);
  atomic_store_explicit(&log->is_busy, false, memory_order_relaxed);
}

/* The place for an entry. The last is kept free, for the opening of a window, and stands in while
 * the log is full.
 *
 * Build the entry in that place. Copying one that was just built has to wait until all earlier
 * stores are done, and after a send one of those waits for another core. */
static inline struct sct_log_entry *sct_log_next_entry(struct sct_shared_log *log) {
  enum { AHEAD = 16 };
  struct sct_log_entry *entry = &log->entries[log->count];
  if (SCT_LIKELY(log->count < log->room - 1))
    log->count++;
  else
    log->has_overflowed = true;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past the end, which a hint may. */
  __builtin_prefetch((const void *)((uintptr_t)entry + AHEAD * sizeof *entry), 1);
  return entry;
}

/* For the wrappers, while the log is open. It is inlined so that the entry is built in place. */
SCT_ALWAYS_INLINE void sct_log_add(struct sct_shared_log *log, struct sct_log_entry entry) {
  if (!sct_log_begin_writing(log)) return;
  struct sct_log_entry *place = sct_log_next_entry(log);
  place->kind = entry.kind;
  place->variant = entry.variant;
  place->number = entry.number;
  place->message.request = entry.message.request;
  place->message.channel = entry.message.channel;
  place->message.checksum = entry.message.checksum;
  log->has_entries = true;
  sct_log_end_writing(log);
}

#endif
