/* Walks a thread's stack by the unwind tables, so it needs no frame pointers. A walk takes no lock,
 * allocates nothing and cannot fault: a wrong table ends it early. libgcc and libunwind promise
 * none of that, and loading the second can replace the program's own C++ unwinder. */
#ifndef SCT_SOURCES_UNWIND_WALK_H
#define SCT_SOURCES_UNWIND_WALK_H

#include "sources/unwind/rule.h"

/* A thread's own stack, which stays mapped for as long as the thread lives. */
struct sct_stack_bounds {
  uintptr_t low, top;
  bool grows; /* the main thread's does, so `low` is only as far as it is known to reach */
};

/* Of the calling thread, outside any handler. */
struct sct_stack_bounds sct_own_stack_bounds(void);

enum { SCT_RULE_SETS = 128, SCT_RULES_IN_SET = 8, SCT_KNOWN_OBJECTS = 64 };

/* What one thread has learnt of the tables. All zeros is an empty one. */
struct sct_unwinder {
  unsigned unloadings, next_rule, next_object;
  struct sct_code_range objects[SCT_KNOWN_OBJECTS];
  struct sct_rule rules[SCT_RULE_SETS][SCT_RULES_IN_SET];
};

/* For when a library has been unloaded, and another may take its addresses. */
void sct_unwinders_forget(void);

struct sct_stack_frame {
  uintptr_t address;       /* of the instruction that was interrupted, or within a call */
  uintptr_t function;      /* where that starts; 0 if the tables do not tell */
  uintptr_t callers_stack; /* the stack pointer once it has returned, or 0 */
};

enum { SCT_MOST_FRAMES = 256 };

/* The innermost frame comes first. A cycle of calls that repeats stands in it once. */
struct sct_call_stack {
  int count;
  bool is_whole; /* it reaches the start of the thread */
  struct sct_stack_frame frames[SCT_MOST_FRAMES];
};

/* Appends the frame of `from` and those of its callers, but none from the stack pointer `until`
 * on. Reaching that makes the stack whole too. `bounds` may be those of
 * another thread, if that stays in the frame of `from`. */
void sct_walk_stack(struct sct_unwinder *unwinder, struct sct_stack_bounds *bounds,
                    const struct sct_registers *from, uintptr_t until,
                    struct sct_call_stack *stack);

/* A sample finds the caches cold, and each step of a walk needs the last one's result. But stacks
 * change little, so this fetches all that the `last` walk needed at once. */
void sct_prefetch_walk(const struct sct_unwinder *unwinder, const struct sct_call_stack *last);

/* Goes up a few of the calling thread's frames, to the one at the return address `code`. It is for
 * libsct's and a runtime's, and makes no system call once it knows them. */
bool sct_step_out_to(struct sct_unwinder *unwinder, struct sct_stack_bounds *bounds,
                     struct sct_position *position, uintptr_t code);

#endif
