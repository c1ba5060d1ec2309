#include "mpi_script.h"

#include "hooks/hooks.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

static double now, base;
static bool begun;
static const char *_Atomic lost;
static char scene[80];
static int checks;

static bool program_begin(bool wrapped, bool in_mpi) { return !wrapped; }
static void nothing(void) {}
static void thread_begin(bool works_with_caller) {}
static bool has_timers(void) { return false; }
static enum sct_thread_state enter(enum sct_thread_state state) { return state; }
static void leave_call(enum sct_thread_state previous, const struct sct_operation_type *type,
                       uint64_t bytes, int peers, const void *caller) {}
static void program_started(const struct sct_operation_type *type, const void *caller,
                            double seconds, double age) {}
static void poll_succeeds(void) {}
static enum sct_thread_state enter_poll(bool after_miss) { return SCT_STATE_USEFUL; }
static uint64_t file_call_begin(void) { return 0; }
static void file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written) {}
static uint64_t io_clock(void) { return 0; }
static void community(int lowest, int size) {}
static bool ideal_wanted(void) { return getenv("SCT_IDEAL_NETWORK"); }
static void ideal_begin(void) { begun = true; }
static double ideal_now(void) { return now; }
static void ideal_catch_up(double seconds) { now = seconds > now ? seconds : now; }
static void ideal_lost(const char *why) { lost = why; }

void script_attach(void) {
  static const struct sct_hooks hooks = {
      .version = SCT_HOOKS_VERSION,
      .program.begin = program_begin,
      .program.end = nothing,
      .program.has_timers = has_timers,
      .program.detach = nothing,
      .threads.thread_begin = thread_begin,
      .calls.enter = enter,
      .calls.leave_call = leave_call,
      .program.started = program_started,
      .calls.enter_poll = enter_poll,
      .calls.poll_succeeds = poll_succeeds,
      .calls.file_call_begin = file_call_begin,
      .calls.file_call_end = file_call_end,
      .calls.io_clock = io_clock,
      .calls.community = community,
      .program.has_open_timer = has_timers,
      .calls.ideal_wanted = ideal_wanted,
      .calls.ideal_begin = ideal_begin,
      .calls.ideal_now = ideal_now,
      .calls.ideal_catch_up = ideal_catch_up,
      .calls.ideal_lost = ideal_lost,
  };
  sct_intercept_attach(&hooks);
}

void begin(const char *name) {
  MPI_Barrier(MPI_COMM_WORLD);
  snprintf(scene, sizeof scene, "%s", name);
  base = now;
  checks = 0;
}

void work(int seconds) { now += seconds; }

void expect(int seconds) {
  checks++;
  if (now - base != seconds)
    printf("%s, check %d: the clock is %g, not %d\n", scene, checks, now - base, seconds);
}

void check(int truth) {
  checks++;
  if (!truth) printf("%s, check %d: false\n", scene, checks);
}

void script_report(void) {
  char line[300];
  snprintf(line, sizeof line, "%s%s\n", lost ? "lost: " : begun ? "ok" : "off", lost ? lost : "");
  fputs(line, stdout);
  fflush(stdout);
}
