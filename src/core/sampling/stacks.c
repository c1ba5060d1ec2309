#include "core/sampling/stacks.h"

#include "base/map.h"
#include "base/uncertain_memory.h"
#include "core/runtimes/call_log.h"
#include "sources/clock.h"

#include <string.h>

_Thread_local struct sct_stacks_of_thread sct_own_stacks SCT_TLS_MODEL;

static atomic_bool is_on;
/* Of a site's time between two walks. A walk then adds about 0.3% to it. */
static const double MOST_SECONDS_PER_WALK = 1e-3;
static _Atomic int64_t most_ticks_per_walk = INT64_MAX / 4;

/* The last tallies are for the top of a timer's tree, where a stack always finds room. */
enum { SPARE_TALLIES = 1024 };
/* Once the tree is half full, a sample's own address is only told to within so many bytes. */
enum { COARSE_BYTES = 256 };

void sct_stacks_enable(bool on) {
  if (on) sct_code_ranges_prepare();
  if (on) most_ticks_per_walk = (int64_t)(MOST_SECONDS_PER_WALK / sct_tick_length());
  is_on = on;
}

void sct_stacks_begin_thread(struct sct_stack_recorder *recorder) {
  recorder->fork.bounds = sct_own_stack_bounds();
  recorder->next_file_walk = 0;
  sct_own_stacks.recorder = recorder;
}

/* A mark stands among the frames as its variant, which no function starts at, and its place. */
static void push_mark(struct sct_call_stack *stack, int variant, const void *place) {
  if (stack->count == SCT_MOST_FRAMES) stack->count--, stack->is_whole = false;
  stack->frames[stack->count++] = (struct sct_stack_frame){(uintptr_t)place, (uintptr_t)variant, 0};
}

static int variant_of(struct sct_stack_frame frame) {
  return frame.function >= (uintptr_t)SCT_FORMATTED_FILE_CALL
             ? (int)frame.function
             : sct_offset_in_function(frame.address, frame.function);
}

/* A worker's stack continues with that of the thread that opened its region. */
static void walk(struct sct_stack_recorder *recorder, const struct sct_registers *from) {
  const struct sct_parallel_region *region = SCT_LOAD(sct_own_stacks.region);
  const struct sct_fork_point *fork = region ? region->fork_point : NULL;
  struct sct_call_stack *stack = &recorder->stack;
  sct_walk_stack(&recorder->unwinder, &recorder->fork.bounds, from,
                 fork == &recorder->fork ? fork->position.stack_pointer : 0, stack);
  if (fork) {
    if (!stack->is_whole) push_mark(stack, SCT_CUT_OFF, NULL);
    push_mark(stack, SCT_IN_REGION, region->tally);
    struct sct_stack_bounds bounds = fork->bounds;
    struct sct_registers opener = sct_registers_at(&fork->position);
    sct_walk_stack(&recorder->unwinder, &bounds, &opener, 0, stack);
  }
  if (!stack->is_whole) push_mark(stack, SCT_CUT_OFF, NULL);
}

/* The start of a run must not use up the room that later phases need. So as the tree fills, ever
 * fewer stacks may add to it, and a hot one soon is among them. */
static bool may_grow(struct sct_stack_recorder *recorder) {
  int left = SCT_STACK_TALLIES - SPARE_TALLIES - recorder->frames.count;
  uint64_t one_in = 1;
  for (int plenty = SCT_STACK_TALLIES / 4; left < plenty && plenty > SCT_MOST_FRAMES; plenty /= 2)
    one_in *= 8;
  return left > SCT_MOST_FRAMES && sct_hash_pair(recorder->walks++, 0) % one_in == 0;
}

/* NOLINTBEGIN(performance-no-int-to-ptr): addresses come from registers. */
struct sct_tally *sct_stacks_tally(struct sct_stack_recorder *recorder,
                                   const struct sct_slot *slot) {
  struct sct_tallies *store = &recorder->frames;
  struct sct_tally_key key = {slot, .kind = SCT_FRAME_TALLY};
  struct sct_tally *innermost = NULL;
  bool grows = may_grow(recorder);
  for (int i = recorder->stack.count; i-- > 0; key.parent = innermost) {
    key.place = (const void *)recorder->stack.frames[i].address;
    key.variant = variant_of(recorder->stack.frames[i]);
    struct sct_tally **last = &recorder->last_tallies[recorder->stack.count - 1 - i],
                     *tally = *last && sct_tally_has_key(*last, key) ? *last
                                                                     : sct_tally_find(store, key);
    if (!tally && grows) tally = sct_tally_add(store, &key);
    if (!tally) break;
    innermost = *last = tally;
  }
  if (innermost) return innermost;
  key = (struct sct_tally_key){slot, .kind = SCT_FRAME_TALLY, .variant = SCT_CUT_OFF};
  return sct_tally_for(store, key);
}
/* NOLINTEND(performance-no-int-to-ptr) */

static bool follows_system_call(const struct sct_registers *registers) {
#ifdef __aarch64__
  const uint32_t svc = 0xd4000001;
  uint32_t instruction;
  return sct_copy_if_readable(&instruction, registers->code - sizeof instruction,
                              sizeof instruction) &&
         instruction == svc;
#else
  enum { RCX = 2 }; /* in which the instruction leaves the address after it */
  return registers->at[RCX] == registers->code;
#endif
}

int sct_stacks_note_sample(const ucontext_t *context, const struct sct_slot *slot,
                           unsigned periods) {
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  if (!recorder) return SCT_IN_UNKNOWN_FUNCTION;
  struct sct_registers registers;
  sct_prefetch_walk(&recorder->unwinder, &recorder->stack);
  for (int i = 0; i < recorder->stack.count; i++) __builtin_prefetch(recorder->last_tallies[i]);
  sct_registers_of(&registers, context);
  recorder->stack.count = 0;
  if (recorder->saw_formatted_calls && follows_system_call(&registers))
    push_mark(&recorder->stack, SCT_IN_KERNEL, NULL);
  struct sct_stack_frame *own = &recorder->stack.frames[recorder->stack.count];
  walk(recorder, &registers);
  int offset = own->address == registers.code ? variant_of(*own) : SCT_IN_UNKNOWN_FUNCTION;
  if (offset > 0 && recorder->frames.count > SCT_STACK_TALLIES / 2)
    own->address -= (unsigned)offset % COARSE_BYTES;
  struct sct_tally *tally = sct_stacks_tally(recorder, slot);
  if (tally) SCT_ADD(tally->all[SCT_AMOUNT], periods), SCT_ADD(tally->all[SCT_COUNT], 1);
  if (sct_logs_now(sct_hot.thread)) sct_call_log_sample(tally, periods);
  return offset;
}

/* Calls are chosen as a clock would sample them. Gives the ticks that this one stands for, and
 * moves `*next` on by those. Steps grow with the total, so that a short run has some too, and vary,
 * so that they do not keep time with the program. */
static int64_t weigh_call(_Atomic double *next, double total, int64_t ticks) {
  int64_t sum = (int64_t)total, beyond = sum - (int64_t)SCT_LOAD(*next),
          most = SCT_LOAD(most_ticks_per_walk), step = sum / 8 < most ? sum / 8 : most;
  step += step * (int64_t)(sct_hash_pair((uint64_t)sum, 0) % 64) / 64;
  int64_t weight = ticks > step ? ticks : step + 1;
  SCT_STORE(*next, (double)(sum - (beyond < ticks ? beyond : ticks) + weight));
  return weight;
}

/* libsct's own frames give way to the mark. */
static void begin_at_caller(struct sct_call_stack *stack, const void *caller) {
  for (int i = 1; i < stack->count; i++) {
    if (stack->frames[i].address != (uintptr_t)caller - 1) continue;
    memmove(&stack->frames[1], &stack->frames[i],
            (size_t)(stack->count - i) * sizeof *stack->frames);
    stack->count -= i - 1;
    return;
  }
}

struct call {
  const struct sct_slot *slot;
  const void *operation, *caller;
  int variant;
  int64_t weight, ticks;
  struct sct_position position; /* in note_call */
};

static void record_call(void *argument) {
  const struct call *call = argument;
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  if (!recorder) return;
  recorder->stack.count = 0;
  recorder->saw_formatted_calls |= call->variant == SCT_FORMATTED_FILE_CALL;
  push_mark(&recorder->stack, call->variant, call->operation);
  struct sct_registers registers = sct_registers_at(&call->position);
  walk(recorder, &registers);
  begin_at_caller(&recorder->stack, call->caller);
  struct sct_tally *tally = sct_stacks_tally(recorder, call->slot);
  if (!tally || tally->key.variant != call->variant) return;
  int64_t calls = call->weight / (call->ticks > 0 ? call->ticks : 1);
  SCT_ADD(tally->all[SCT_AMOUNT], (double)call->weight);
  SCT_ADD(tally->all[SCT_COUNT], (double)calls);
}

__attribute__((noinline)) static void note_call(struct call *call) {
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  if (!recorder || !is_on) return;
  sct_note_position(&call->position);
  sct_call_on_side_stack(&recorder->for_calls, record_call, call);
  __asm__ volatile(""); /* so that the call is no jump, and this frame stays */
}

void sct_stacks_note_operation(struct sct_tally *operation, const void *caller, int64_t ticks) {
  int64_t weight =
      weigh_call(&operation->all[SCT_NEXT_WALK], SCT_LOAD(operation->all[SCT_AMOUNT]), ticks);
  note_call(&(struct call){operation->key.slot, operation, caller, SCT_OPERATION_CALL, weight,
                           .ticks = ticks});
}

void sct_stacks_note_file_call(const struct sct_slot *slot, struct sct_file_caller caller,
                               double total, int64_t ticks) {
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  if (!recorder) return;
  note_call(&(struct call){slot, NULL, caller.address,
                           caller.formats ? SCT_FORMATTED_FILE_CALL : SCT_FILE_CALL,
                           weigh_call(&recorder->next_file_walk, total, ticks), .ticks = ticks});
}

const struct sct_fork_point *sct_stacks_note_fork(const struct sct_region_call *call) {
  struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  if (!recorder || !call) return NULL;
  struct sct_fork_point *fork = &recorder->fork;
  fork->position = call->position;
  bool found = !call->returns_to || sct_step_out_to(&recorder->unwinder, &fork->bounds,
                                                    &fork->position, (uintptr_t)call->returns_to);
  return found ? fork : NULL;
}
