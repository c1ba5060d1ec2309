/* Records a thread's call stacks as a tree of tallies: one for each sample, and one for each long
 * call of MPI or on a file, and for one in many short ones. */
#ifndef SCT_CORE_SAMPLING_STACKS_H
#define SCT_CORE_SAMPLING_STACKS_H

#include "base/side_stack.h"
#include "core/timers/thread.h"
#include "hooks/calls.h"
#include "hooks/threads.h"
#include "sources/unwind/walk.h"

/* The variant of a tally in code is how far its place lies into its function, or else one of
 * these. Samples add a count and periods to the innermost tally, and calls a count and ticks. */
enum {
  SCT_IN_UNKNOWN_FUNCTION = -1,
  SCT_CUT_OFF = -2,        /* in place of the callers that were not found */
  SCT_IN_REGION = -3,      /* between the opener's frames and the team's; has the region's tally */
  SCT_IN_KERNEL = -4,      /* below a sample that came as a system call returned */
  SCT_OPERATION_CALL = -5, /* has the operation's tally as its place */
  SCT_FILE_CALL = -6,
  SCT_FORMATTED_FILE_CALL = -7,
};

enum { SCT_STACK_TALLIES = 1 << 14 };

/* Where a thread has opened a parallel region. Its frames from there outwards stay as they are
 * until the region ends, so a worker that is sampled can walk them. */
struct sct_fork_point {
  struct sct_position position;
  struct sct_stack_bounds bounds;
};

/* It serves one thread at a time. */
struct sct_stack_recorder {
  bool saw_formatted_calls;
  unsigned walks;
  _Atomic double next_file_walk;
  struct sct_fork_point fork;
  struct sct_tallies frames;                       /* reserve SCT_STACK_TALLIES */
  struct sct_tally *last_tallies[SCT_MOST_FRAMES]; /* of the last stack, the outermost first */
  struct sct_call_stack stack;
  struct sct_unwinder unwinder;
  struct sct_side_stack for_calls;
};

/* That of the calling thread, if it is sampled; and the region in which it works. */
extern _Thread_local struct sct_stacks_of_thread {
  struct sct_stack_recorder *_Atomic recorder;
  const struct sct_parallel_region *_Atomic region;
} sct_own_stacks SCT_TLS_MODEL __attribute__((visibility("hidden")));

void sct_stacks_begin_thread(struct sct_stack_recorder *recorder);
/* Calls are recorded only while sampling is on. */
void sct_stacks_enable(bool on);

static inline int sct_offset_in_function(uintptr_t address, uintptr_t function) {
  return function && address - function <= INT32_MAX ? (int)(address - function)
                                                     : SCT_IN_UNKNOWN_FUNCTION;
}

/* In the handler. Returns the offset of the interrupted code in its function. */
int sct_stacks_note_sample(const ucontext_t *context, const struct sct_slot *slot,
                           unsigned periods);

/* For an operation's call of `ticks`, once the tally's time has reached SCT_NEXT_WALK. */
void sct_stacks_note_operation(struct sct_tally *operation, const void *caller, int64_t ticks);

/* For a call on a file, if a walk is due at the thread's `total`. */
void sct_stacks_note_file_call(const struct sct_slot *slot, struct sct_file_caller caller,
                               double total, int64_t ticks);
static inline bool sct_file_walk_is_due(double total) {
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  return recorder && total >= SCT_LOAD(recorder->next_file_walk);
}

/* For the calling thread, as it opens a region. NULL if its stack cannot be followed. */
const struct sct_fork_point *sct_stacks_note_fork(const struct sct_region_call *call);

/* Adds what is in `stack` to the tree, as far as that has room, and gives the innermost tally. */
struct sct_tally *sct_stacks_tally(struct sct_stack_recorder *recorder,
                                   const struct sct_slot *slot);

#endif
