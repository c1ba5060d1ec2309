/* Walks of this process's own stacks, as the compiler at hand has laid them out. */
#include "base/memory.h"
#include "sources/unwind/walk.h"
#include "unit.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* Not static, so that the compiler makes no copies of it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define FRAME(function)                                                                            \
  __attribute__((noinline)) void function;                                                         \
  void function
/* NOLINTEND(bugprone-macro-parentheses) */
/* After a call, so that the call is no jump. */
#define STAY() __asm__ volatile("" ::: "memory")

static struct sct_unwinder unwinder;
static struct sct_call_stack stack;
static struct sct_stack_bounds bounds;

static void walk_from(const struct sct_registers *registers) {
  stack.count = 0;
  sct_walk_stack(&unwinder, &bounds, registers, 0, &stack);
}

FRAME(leaf(void)) {
  struct sct_position position;
  sct_note_position(&position);
  struct sct_registers registers = sct_registers_at(&position);
  walk_from(&registers);
  STAY();
}

static void begin(void) {
  sct_code_ranges_prepare();
  bounds = sct_own_stack_bounds();
}

static int times_on_stack(uintptr_t function) {
  int times = 0;
  for (int i = 0; i < stack.count; i++) times += stack.frames[i].function == function;
  return times;
}
#define TIMES(function) times_on_stack((uintptr_t)(function))

FRAME(with_large_array(size_t size)) {
  volatile char *array = __builtin_alloca(size);
  array[0] = array[size - 1] = 1;
  leaf();
  STAY();
}

FRAME(realigned(size_t size)) {
  volatile char aligned[64] __attribute__((aligned(256))), *more = __builtin_alloca(size);
  aligned[0] = more[0] = 1;
  with_large_array(2 << 20);
  more[0] = aligned[0];
}

static void *walk_through_arrays(void *unused) {
  begin();
  realigned(100);
  ck_assert(stack.is_whole);
  ck_assert(stack.frames[0].function == (uintptr_t)leaf &&
            stack.frames[1].function == (uintptr_t)with_large_array &&
            stack.frames[2].function == (uintptr_t)realigned);
  return unused;
}

START_TEST(automatic_arrays_and_a_realigned_stack) {
  pthread_t thread;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 4 << 20);
  walk_through_arrays(NULL);
  ck_assert_int_eq(pthread_create(&thread, &attributes, walk_through_arrays, NULL), 0);
  pthread_join(thread, NULL);
}
END_TEST

void odd(int depth);

FRAME(even(int depth)) {
  depth ? odd(depth - 1) : leaf();
  STAY();
}

FRAME(odd(int depth)) {
  even(depth - 1);
  STAY();
}

START_TEST(recursion_folds) {
  begin();
  even(1000);
  ck_assert(stack.is_whole);
  ck_assert(TIMES(odd) == 1 && TIMES(even) <= 2);
}
END_TEST

static int compare_in_leaf(const void *left, const void *right) {
  leaf();
  return left < right ? -1 : 1;
}

FRAME(sorting(void)) {
  qsort((int[]){1, 2}, 2, sizeof(int), compare_in_leaf);
  STAY();
}

START_TEST(through_a_library) {
  begin();
  sorting();
  ck_assert(stack.is_whole && TIMES(compare_in_leaf) == 1 && TIMES(sorting) == 1);
}
END_TEST

static bool walks_from_context;

static void handle(int signal, siginfo_t *info, void *context) {
  (void)signal, (void)info;
  struct sct_registers registers;
  sct_registers_of(&registers, (ucontext_t *)context);
  walks_from_context ? walk_from(&registers) : leaf();
  STAY();
}

FRAME(raising(void)) {
  raise(SIGUSR1);
  STAY();
}

START_TEST(from_a_signal_and_through_its_handler) {
  static char other_stack[1 << 17];
  begin();
  walks_from_context = _i % 2;
  sigaltstack(&(stack_t){.ss_sp = other_stack, .ss_size = sizeof other_stack}, NULL);
  sigaction(SIGUSR1,
            &(struct sigaction){.sa_sigaction = handle,
                                .sa_flags = SA_SIGINFO | (_i / 2 ? SA_ONSTACK : 0)},
            NULL);
  raising();
  ck_assert(stack.is_whole && TIMES(raising) == 1);
  ck_assert_int_eq(TIMES(handle), !walks_from_context);
}
END_TEST

/* The registers point into code, into a stack of such addresses between two holes, or anywhere. */
START_TEST(wrong_registers_end_the_walk) {
  size_t page = (size_t)getpagesize(), words = page / sizeof(uintptr_t);
  uintptr_t *area = mmap(NULL, 3 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ck_assert_int_eq(mprotect(area + words, page, PROT_READ | PROT_WRITE), 0);
  const uintptr_t starts[] = {(uintptr_t)leaf,       (uintptr_t)realigned, (uintptr_t)qsort,
                              (uintptr_t)area,       (uintptr_t)&page,     0,
                              UINTPTR_MAX - 3 * page};
  unsigned long seed = 1;
#define ANYWHERE(kinds)                                                                            \
  (starts[random_below(&seed, kinds)] + (uintptr_t)random_below(&seed, (int)(3 * page)))
  begin();
  int cut = 0;
  for (int round = 0; round < 2000; round++) {
    for (size_t i = 0; i < words; i++) area[words + i] = ANYWHERE(4) & -(uintptr_t)(i % 2 ? 8 : 1);
    struct sct_registers registers = {ANYWHERE(SCT_LENGTH(starts)), true, UINT32_MAX, {0}};
    for (int i = 0; i < SCT_REGISTERS; i++) registers.at[i] = ANYWHERE(SCT_LENGTH(starts)) / 8 * 8;
    errno = EDOM;
    walk_from(&registers);
    if (errno != EDOM || stack.count < 1) ck_abort_msg("round %d", round);
    cut += !stack.is_whole;
  }
  ck_assert_int_gt(cut, 1000);
}
END_TEST

START_TEST(a_table_that_is_gone_covers_nothing) {
  size_t page = (size_t)getpagesize();
  uintptr_t gone = (uintptr_t)mmap(NULL, page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  struct sct_rule rule = sct_rule_at((struct sct_code_range){gone, gone + page, gone}, gone + 8);
  ck_assert(!rule.function && rule.frame_address.base == SCT_NOT_UNDERSTOOD);
  ck_assert(rule.low == gone && rule.high == gone + page);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, automatic_arrays_and_a_realigned_stack);
  tcase_add_test(tests, recursion_folds);
  tcase_add_test(tests, through_a_library);
  tcase_add_loop_test(tests, from_a_signal_and_through_its_handler, 0, 4);
  tcase_add_test(tests, wrong_registers_end_the_walk);
  tcase_add_test(tests, a_table_that_is_gone_covers_nothing);
}
