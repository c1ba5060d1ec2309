/* Each handler leaves a letter in `trace`; 's' stands for saving a snapshot. */
#include "session/snapshots/signals.h"
#include "unit.h"

#include <errno.h>
#include <setjmp.h>
#include <signal.h>

static volatile char trace[64];
static volatile sig_atomic_t length, occasion_seen;
static struct sigaction displaced;

static void mark(char letter) {
  if (length + 1 == sizeof trace) abort();
  trace[length++] = letter;
}

static void save(enum sct_occasion occasion) {
  occasion_seen = (int)occasion;
  errno = ENOSPC;
  mark('s');
}

static const char *trace_of(int signal) {
  length = 0;
  raise(signal);
  trace[length] = '\0';
  return (const char *)trace;
}

static void plain(int signal) { mark(signal == SIGTERM ? 'p' : '?'); }

static void passes_on(int signal, siginfo_t *info, void *context) {
  sigset_t blocked;
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  mark(info->si_signo == signal && sigismember(&blocked, SIGUSR1) ? 'c' : '?');
  if (displaced.sa_handler != SIG_DFL) displaced.sa_sigaction(signal, info, context);
}

/* As careful libraries do it. */
static void install_passing_handler(void) {
  struct sigaction action = {.sa_sigaction = passes_on, .sa_flags = SA_SIGINFO}, old;
  sigaddset(&action.sa_mask, SIGUSR1);
  sigaction(SIGTERM, &action, &old);
  if (old.sa_sigaction != passes_on) displaced = old;
}

static void (*handler_of(int signal))(int) {
  struct sigaction action;
  sigaction(signal, NULL, &action);
  return action.sa_handler;
}

/* Check has handlers of its own. */
static void start_afresh(void) {
  signal(SIGTERM, SIG_DFL);
  signal(SIGINT, SIG_DFL);
}

START_TEST(the_default_action_follows) {
  sct_signals_precede(save);
  raise(SIGTERM);
}
END_TEST

START_TEST(an_earlier_handler_follows_and_errno_is_kept) {
  signal(SIGTERM, plain);
  sct_signals_precede(save);
  sct_signals_precede(save);
  errno = EDOM;
  const char *seen = trace_of(SIGTERM);
  int error = errno;
  ck_assert_str_eq(seen, "sp");
  ck_assert_int_eq(error, EDOM);
  ck_assert_int_eq(occasion_seen, SCT_ON_SIGTERM);
  ck_assert_str_eq(trace_of(SIGTERM), "sp");
  sct_signals_withdraw();
  ck_assert(handler_of(SIGTERM) == plain && handler_of(SIGXCPU) == SIG_DFL);
}
END_TEST

START_TEST(an_ignored_signal_stays_ignored) {
  signal(SIGINT, SIG_IGN);
  sct_signals_precede(save);
  ck_assert(handler_of(SIGINT) == SIG_IGN);
}
END_TEST

START_TEST(a_later_handler_that_passes_on_runs_once) {
  signal(SIGTERM, plain);
  sct_signals_precede(save);
  install_passing_handler();
  ck_assert_str_eq(trace_of(SIGTERM), "csp");
  sct_signals_precede(save);
  ck_assert_str_eq(trace_of(SIGTERM), "scp");
}
END_TEST

START_TEST(passing_on_does_not_end_the_program) {
  sct_signals_precede(save);
  install_passing_handler();
  ck_assert_str_eq(trace_of(SIGTERM), "cs");
  for (int again = 0; again < 100; again++) {
    sct_signals_precede(save);
    ck_assert_str_eq(trace_of(SIGTERM), "sc");
    install_passing_handler();
  }
}
END_TEST

START_TEST(a_restored_action_acts_as_before) {
  signal(SIGTERM, plain);
  sct_signals_precede(save);
  for (int again = 0; again < 100; again++) {
    install_passing_handler();
    sct_signals_precede(save);
    ck_assert_str_eq(trace_of(SIGTERM), "scp");
    sigaction(SIGTERM, &displaced, NULL);
    ck_assert_str_eq(trace_of(SIGTERM), "sp");
  }
}
END_TEST

START_TEST(a_handler_for_once_runs_once) {
  sigaction(SIGTERM, &(struct sigaction){.sa_handler = plain, .sa_flags = (int)SA_RESETHAND}, NULL);
  sct_signals_precede(save);
  ck_assert_str_eq(trace_of(SIGTERM), "sp");
  ck_assert(handler_of(SIGTERM) == SIG_DFL);
}
END_TEST

START_TEST(past_the_last_link_the_handler_is_left_alone) {
  static const int flags[] = {SA_RESTART, SA_ONSTACK, SA_NODEFER, SA_NOCLDSTOP, SA_NOCLDWAIT};
  capture_stderr();
  for (int kind = 0; kind <= 16; kind++) {
    struct sigaction action = {.sa_handler = plain};
    for (size_t i = 0; i < SCT_LENGTH(flags); i++) action.sa_flags |= kind >> i & 1 ? flags[i] : 0;
    sigaction(SIGTERM, &action, NULL);
    sct_signals_precede(save);
    ck_assert_str_eq(trace_of(SIGTERM), kind < 16 ? "sp" : "p");
  }
  assert_contains(captured_stderr(), "too many different handlers for signal 15");
}
END_TEST

static sigjmp_buf prompt;

static void jumps(int signal) {
  mark('j');
  siglongjmp(prompt, signal);
}

START_TEST(a_handler_may_jump_out) {
  signal(SIGINT, jumps);
  sct_signals_precede(save);
  if (!sigsetjmp(prompt, 1)) raise(SIGINT);
  if (!sigsetjmp(prompt, 1)) raise(SIGINT);
  ck_assert_str_eq((const char *)trace, "sjsj");
  ck_assert_int_eq(occasion_seen, SCT_ON_SIGINT);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, start_afresh, NULL);
  tcase_add_test_raise_signal(tests, the_default_action_follows, SIGTERM);
  tcase_add_test(tests, an_earlier_handler_follows_and_errno_is_kept);
  tcase_add_test(tests, an_ignored_signal_stays_ignored);
  tcase_add_test(tests, a_later_handler_that_passes_on_runs_once);
  tcase_add_test(tests, passing_on_does_not_end_the_program);
  tcase_add_test(tests, a_restored_action_acts_as_before);
  tcase_add_test(tests, a_handler_for_once_runs_once);
  tcase_add_test(tests, past_the_last_link_the_handler_is_left_alone);
  tcase_add_test(tests, a_handler_may_jump_out);
}
