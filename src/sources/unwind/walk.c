#include "sources/unwind/walk.h"

#include "base/guard.h"
#include "base/likely.h"
#include "base/map.h"
#include "base/thread_id.h"
#include "base/uncertain_memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_STEPS = 4096, LONGEST_CYCLE = 16, MOST_STEPS_OUT = 8 };
/* Bytes of stack. A frame further from `until` lies on another stack. */
enum { LARGEST_WRAPPER = 2048 };
/* The rules for so many bytes of code share a set. */
enum { CODE_PER_SET = 512, NEIGHBOURS = 8 };

static atomic_uint unloadings;

void sct_unwinders_forget(void) { unloadings++; }

/* The main thread's would take /proc to find. The kernel puts these random bytes near its top. */
struct sct_stack_bounds sct_own_stack_bounds(void) {
  if (sct_thread_id() == getpid())
    return (struct sct_stack_bounds){getauxval(AT_RANDOM), getauxval(AT_RANDOM), true};
  pthread_attr_t attributes;
  void *low = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &low, &size);
    pthread_attr_destroy(&attributes);
  }
  return (struct sct_stack_bounds){(uintptr_t)low, (uintptr_t)low + size, false};
}

/* The kernel leaves a gap below the main stack, and msync fails on a range that has one. */
static void extend_bounds(struct sct_stack_bounds *bounds, uintptr_t stack_pointer) {
  if (!bounds->grows || stack_pointer >= bounds->low) return;
  uintptr_t page = stack_pointer & -(uintptr_t)getpagesize();
  SCT_KEEP_ERRNO;
  if (syscall(SYS_msync, page, bounds->top - page, MS_ASYNC) == 0) bounds->low = page;
}

static struct sct_code_range object_at(struct sct_unwinder *unwinder, uintptr_t address) {
  for (int i = 0; i < SCT_KNOWN_OBJECTS; i++)
    if (address >= unwinder->objects[i].start && address < unwinder->objects[i].end)
      return unwinder->objects[i];
  return unwinder->objects[unwinder->next_object++ % SCT_KNOWN_OBJECTS] =
             sct_code_range_at(address);
}

static inline size_t set_of(uintptr_t address) {
  return (address / CODE_PER_SET * SCT_GOLDEN_RATIO >> 32) % SCT_RULE_SETS;
}

static inline const struct sct_rule *rule_in(const struct sct_rule *set, uintptr_t address) {
  for (const struct sct_rule *rule = set; rule < set + SCT_RULES_IN_SET; rule++)
    if (address >= rule->low && address < rule->high) return rule;
  return NULL;
}

/* Reading the tables takes system calls, and one rule may hold for kilobytes of a long loop. */
static struct sct_rule find_rule(struct sct_unwinder *unwinder, uintptr_t address) {
  for (intptr_t away = -NEIGHBOURS; away <= NEIGHBOURS; away++) {
    const struct sct_rule *known =
        rule_in(unwinder->rules[set_of(address + (uintptr_t)(away * CODE_PER_SET))], address);
    if (known) return *known;
  }
  return sct_rule_at(object_at(unwinder, address), address);
}

/* A sample may interrupt sct_step_out_to here, so a rule covers nothing until it is complete. */
__attribute__((noinline)) static const struct sct_rule *
learn_rule(struct sct_unwinder *unwinder, struct sct_rule *set, uintptr_t address) {
  struct sct_rule found = find_rule(unwinder, address), *rule = set;
  while (rule < set + SCT_RULES_IN_SET && rule->high) rule++;
  if (rule == set + SCT_RULES_IN_SET) rule = &set[unwinder->next_rule++ % SCT_RULES_IN_SET];
  uintptr_t high = found.high;
  rule->high = found.high = 0;
  atomic_signal_fence(memory_order_seq_cst);
  *rule = found;
  atomic_signal_fence(memory_order_seq_cst);
  rule->high = high;
  return rule;
}

void sct_prefetch_walk(const struct sct_unwinder *unwinder, const struct sct_call_stack *last) {
  for (int i = 0; i < last->count; i++) {
    const struct sct_rule *set = unwinder->rules[set_of(last->frames[i].address)];
    __builtin_prefetch(set);
    __builtin_prefetch(set + 1);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): a prefetch never faults. */
    __builtin_prefetch((const void *)(last->frames[i].callers_stack - sizeof(void *)));
  }
}

static inline const struct sct_rule *rule_for(struct sct_unwinder *unwinder, uintptr_t address) {
  struct sct_rule *set = unwinder->rules[set_of(address)];
  const struct sct_rule *rule = rule_in(set, address);
  return rule ? rule : learn_rule(unwinder, set, address);
}

static void forget_the_unloaded(struct sct_unwinder *unwinder) {
  unsigned now = atomic_load_explicit(&unloadings, memory_order_relaxed);
  if (SCT_LIKELY(unwinder->unloadings == now)) return;
  memset(unwinder, 0, sizeof *unwinder);
  unwinder->unloadings = now;
}

/* Reads the words of a stack. */
struct reader {
  uintptr_t sure_low, sure_size; /* what is known to be readable */
  const struct sct_stack_bounds *bounds;
  struct sct_read_window *window;
};

/* No other thread can unmap a thread's own stack, so it is enough to look first, for guard pages.
 * User-level threads and signal handlers have stacks elsewhere. */
__attribute__((noinline)) static bool read_with_care(struct reader *reader, uintptr_t address,
                                                     uintptr_t *word) {
  if (address < reader->bounds->low || address >= reader->bounds->top)
    return sct_window_read(reader->window, word, address, sizeof *word);
  if (!sct_is_readable(address)) return false;
  reader->sure_low = address & -(uintptr_t)SCT_LEAST_PAGE;
  reader->sure_size = SCT_LEAST_PAGE;
  return true;
}

__attribute__((no_sanitize_address, no_sanitize_thread)) static inline bool
read_word(struct reader *reader, uintptr_t address, uintptr_t *word) {
  if (address % sizeof *word) return false;
  if (address - reader->sure_low >= reader->sure_size && !read_with_care(reader, address, word))
    return false;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr): it comes from a register. */
  if (address - reader->sure_low < reader->sure_size) *word = *(const uintptr_t *)address;
  return true;
}

static inline bool value_of(struct sct_location location, const struct sct_registers *registers,
                            uintptr_t frame_address, struct reader *reader, uintptr_t *value) {
  if (location.base == SCT_FRAME_ADDRESS)
    *value = frame_address;
  else if (location.base < SCT_REGISTERS && registers->known >> location.base & 1)
    *value = registers->at[location.base];
  else
    return false;
  *value += (uintptr_t)location.offset;
  if (location.in_memory && !read_word(reader, *value, value)) return false;
  *value += (uintptr_t)location.added;
  return true;
}

/* Turns the registers into the caller's. */
static inline bool step(const struct sct_rule *rule, struct sct_registers *registers,
                        struct reader *reader) {
  uintptr_t caller_stack, code, frame_pointer = 0, third = 0;
  if (!value_of(rule->frame_address, registers, 0, reader, &caller_stack) ||
      !value_of(rule->saved[SCT_SAVED_RETURN], registers, caller_stack, reader, &code))
    return false;
  /* Only an interrupted function can be without a frame, and only a handler on another stack. */
  if (!rule->is_signal_frame &&
      caller_stack + registers->was_interrupted <= registers->at[SCT_STACK_POINTER])
    return false;
  bool has_frame_pointer = value_of(rule->saved[SCT_SAVED_FRAME_POINTER], registers, caller_stack,
                                    reader, &frame_pointer),
       has_third = value_of(rule->saved[SCT_SAVED_THIRD], registers, caller_stack, reader, &third);
  registers->code = sct_without_signature(code);
  registers->was_interrupted = rule->is_signal_frame;
  registers->at[SCT_STACK_POINTER] = caller_stack;
  registers->at[SCT_FRAME_POINTER] = frame_pointer;
  registers->at[SCT_THIRD_REGISTER] = third;
  registers->known = 1U << SCT_STACK_POINTER | (uint32_t)has_frame_pointer << SCT_FRAME_POINTER |
                     (uint32_t)has_third << SCT_THIRD_REGISTER;
  return registers->code >= SCT_LEAST_PAGE;
}

/* A return address may belong to the next line, or the next function. */
static uintptr_t address_in(const struct sct_registers *registers) {
  return registers->code - !registers->was_interrupted;
}

/* Takes the outermost frames away if they only repeat the functions of those inside them. */
static void fold_recursion(struct sct_call_stack *stack, int first) {
  const struct sct_stack_frame *last = &stack->frames[stack->count - 1];
  int most = (stack->count - first) / 2;
  for (int length = 1; length <= most && length <= LONGEST_CYCLE; length++) {
    int same = 0;
    while (same < length && last[-same].function == last[-same - length].function) same++;
    if (same < length) continue;
    stack->count -= length;
    return;
  }
}

struct walk {
  struct sct_unwinder *unwinder;
  struct reader reader;
  uintptr_t until;
  struct sct_call_stack *stack;
};

/* Returns whether the stack is whole. */
static bool climb(struct walk *walk, struct sct_registers *registers) {
  struct sct_call_stack *stack = walk->stack;
  int first = stack->count;
  for (int steps = 0; steps < MOST_STEPS && stack->count < SCT_MOST_FRAMES; steps++) {
    if (walk->until && registers->at[SCT_STACK_POINTER] - walk->until < LARGEST_WRAPPER)
      return true;
    uintptr_t address = address_in(registers);
    const struct sct_rule *rule = rule_for(walk->unwinder, address);
    /* A return address that no table covers may well be none. */
    if (!rule->function && steps) return false;
    if (!rule->is_signal_frame) {
      stack->frames[stack->count++] = (struct sct_stack_frame){address, rule->function, 0};
      fold_recursion(stack, first);
    }
    if (rule->saved[SCT_SAVED_RETURN].base == SCT_UNDEFINED) return true;
    if (!step(rule, registers, &walk->reader)) return false;
    if (stack->count)
      stack->frames[stack->count - 1].callers_stack = registers->at[SCT_STACK_POINTER];
  }
  return false;
}

/* Whether the stack is whole if the interrupted function returns to `code` with that stack. */
static bool climb_on_trial(struct walk *walk, const struct sct_registers *from, uintptr_t code,
                           uintptr_t stack_pointer) {
  struct sct_registers caller = *from;
  caller.code = code;
  caller.was_interrupted = false;
  caller.at[SCT_STACK_POINTER] = stack_pointer;
  int count = walk->stack->count;
  if (climb(walk, &caller)) return true;
  walk->stack->count = count;
  return false;
}

#ifdef __x86_64__
/* Whether the instruction before `code` is a call that may lead into the code of `gap`. */
static bool may_call(uintptr_t code, const struct sct_rule *gap) {
  enum { CALL = 0xe8, INDIRECT = 0xff, OPERATION_BITS = 0x38, INDIRECT_CALL = 0x10 };
  unsigned char bytes[7];
  int32_t distance;
  if (!sct_copy_if_readable(bytes, code - sizeof bytes, sizeof bytes)) return false;
  memcpy(&distance, bytes + 3, sizeof distance);
  if (bytes[2] == CALL && code + (uintptr_t)distance - gap->low < gap->high - gap->low) return true;
  for (size_t at = 0; at + 1 < sizeof bytes; at++)
    if (bytes[at] == INDIRECT && (bytes[at + 1] & OPERATION_BITS) == INDIRECT_CALL) return true;
  return false;
}

/* Kernels in assembly, as OpenBLAS has them, come without tables, and keep buffers on the stack.
 * Their caller is the nearest call from the same object that leads to a whole stack. */
static bool climb_from_gap(struct walk *walk, const struct sct_registers *from) {
  enum { MOST_WORDS = 8192, MOST_TRIALS = 16 };
  struct sct_rule gap = *rule_for(walk->unwinder, from->code);
  struct sct_code_range object = object_at(walk->unwinder, from->code);
  uintptr_t at = from->at[SCT_STACK_POINTER], word;
  for (int words = 0, trials = 0; object.table && words < MOST_WORDS && trials < MOST_TRIALS &&
                                  read_word(&walk->reader, at, &word);
       words++) {
    at += sizeof word;
    if (word <= object.start || word >= object.end) continue;
    trials++;
    if (may_call(word, &gap) && climb_on_trial(walk, from, word, at)) return true;
  }
  return false;
}
#else
/* Code without tables, such as the PLT, mostly leaves the stack and the link register alone. */
static bool climb_from_gap(struct walk *walk, const struct sct_registers *from) {
  return climb_on_trial(walk, from, sct_without_signature(from->at[SCT_THIRD_REGISTER]),
                        from->at[SCT_STACK_POINTER]);
}
#endif

void sct_walk_stack(struct sct_unwinder *unwinder, struct sct_stack_bounds *bounds,
                    const struct sct_registers *from, uintptr_t until,
                    struct sct_call_stack *stack) {
  struct sct_read_window window;
  window.start = 0;
  struct walk walk = {unwinder, {.bounds = bounds, .window = &window}, until, stack};
  struct sct_registers registers = *from;
  int first = stack->count;
  forget_the_unloaded(unwinder);
  extend_bounds(bounds, from->at[SCT_STACK_POINTER]);
  stack->is_whole =
      climb(&walk, &registers) || (from->was_interrupted && stack->count == first + 1 &&
                                   !stack->frames[first].function && climb_from_gap(&walk, from));
}

bool sct_step_out_to(struct sct_unwinder *unwinder, struct sct_stack_bounds *bounds,
                     struct sct_position *position, uintptr_t code) {
  struct sct_registers registers = sct_registers_at(position);
  struct sct_read_window window;
  window.start = 0;
  struct reader reader = {registers.at[SCT_STACK_POINTER], 0, bounds, &window};
  extend_bounds(bounds, reader.sure_low);
  if (reader.sure_low >= bounds->low && reader.sure_low < bounds->top)
    reader.sure_size = bounds->top - reader.sure_low;
  forget_the_unloaded(unwinder);
  for (int steps = 0; steps < MOST_STEPS_OUT && registers.code != code; steps++)
    if (!step(rule_for(unwinder, address_in(&registers)), &registers, &reader)) return false;
  /* Within the call, as a position is not the address after one. */
  *position =
      (struct sct_position){code - 1, registers.at[SCT_STACK_POINTER],
                            registers.at[SCT_FRAME_POINTER], registers.at[SCT_THIRD_REGISTER]};
  return registers.code == code;
}
