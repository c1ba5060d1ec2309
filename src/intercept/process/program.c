#include "intercept/process/program.h"

#include "base/interrupted.h"
#include "intercept/openmp/team.h"
#include "intercept/process/age.h"
#include "intercept/process/bypass.h"
#include "intercept/process/heap.h"
#include "intercept/process/wrapped.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

static const struct sct_hooks *attached;
static bool started, stopped, ended;
static struct sct_attendance attending;
static const struct sct_operation_type *start_call;
static const void *start_caller;
static double start_call_began;
static double own_at_begin, childrens_at_begin;

static double cpu_seconds(int who) {
  struct rusage usage = {0};
  getrusage(who, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1e-6;
}

static void begin(void) {
  enum sct_role role = sct_wrapped_role();
  if (role == SCT_ROLE_HELPER) return;
  sct_call_depth++; /* a thread that libsct starts is not the program's */
  sct_core = attached->program_begin(role == SCT_ROLE_PROGRAM, started) ? attached : NULL;
  sct_call_depth--;
  if (sct_core) sct_team_check_early();
  if (sct_core) sct_bypass_check();
  own_at_begin = cpu_seconds(RUSAGE_SELF);
  childrens_at_begin = cpu_seconds(RUSAGE_CHILDREN);
}

static void report(void) {
  double childrens = cpu_seconds(RUSAGE_CHILDREN) - childrens_at_begin;
  bool delegated = !started && childrens > cpu_seconds(RUSAGE_SELF) - own_at_begin;
  sct_core->program_report(sct_wrapped_output(), attending);
  if (delegated)
    fputs("sct: most of the CPU time went to child processes, which are not measured. In a script, "
          "put exec or sct run in front of the program\n",
          stderr);
}

bool sct_program_reports(void) { return sct_core && sct_wrapped_role() == SCT_ROLE_PROGRAM; }

/* With MPI the report is left to MPI_Finalize, which a later handler or destructor may call. */
static void at_exit(void) {
  if (ended || !sct_core) return;
  if (sct_program_reports() && (sct_wrapped_superseded() || sct_heap_is_locked()))
    ended = true;
  else if (!started)
    sct_program_ended((struct sct_attendance){.kind = SCT_NO_ROLL_CALL});
}

/* The report is collective, and the other ranks may never come to it. */
static void excuse_report(void) {
  fputs("sct: no report, as the program ended without MPI_Finalize or shmem_finalize. "
        "sct run --snapshots DIR keeps what is measured until then\n",
        stderr);
}

static void at_last(int status, void *unused) {
  (void)status, (void)unused;
  if (!ended && sct_program_reports()) sct_wrapped_print(excuse_report);
}

/* What is registered while the destructors run comes after them all. Not so with atexit(), which
 * ties its handler to this library. */
__attribute__((destructor)) static void on_unload(void) {
  if (!ended && sct_program_reports()) on_exit(at_last, NULL);
}

/* Why this copy of libsct cannot take the place of the attached one, or NULL. */
static const char *obstacle_to(const struct sct_hooks *hooks) {
  if (hooks->version != SCT_HOOKS_VERSION)
    return "sct: the program's libsct is of another release than libsct-intercept, so its timers "
           "get no MPI or OpenMP times; link it again\n";
  if (attached && attached->has_timers())
    return "sct: a library with its own libsct.a was loaded while another copy has timers. Its "
           "timers are only in its own sct_report; link it to the shared libsct\n";
  return NULL;
}

void sct_intercept_attach(const struct sct_hooks *hooks) {
  static const struct sct_hooks *refused; /* a copy may offer itself twice */
  if (hooks == attached || hooks == refused) return;
  const char *obstacle = obstacle_to(hooks);
  if (obstacle) {
    fputs(obstacle, stderr);
    refused = hooks;
    return;
  }
  sct_core = NULL;
  if (attached) attached->detach();
  attached = hooks;
  begin();
  /* Anew for each copy of libsct, so as to run before that copy's destructors. */
  atexit(at_exit);
}

void sct_program_attach_early(void) {
  if (!attached) sct_intercept_attach(sct_hooks());
}

void sct_program_starting(const struct sct_operation_type *call, const void *caller) {
  if (start_call) return;
  start_call = call;
  start_caller = caller;
  start_call_began = sct_uptime();
}

static double age(void) {
  double own = sct_process_age(getpid()), scripts = sct_process_age(sct_wrapped_first_process());
  return scripts > own ? scripts : own;
}

void sct_program_started(void (*meet)(void)) {
  if (started) return;
  sct_program_attach_early();
  started = true;
  sct_wrapped_claim();
  if (!sct_core) begin();
  int programs_errno = errno;
  meet();
  errno = programs_errno;
  double lived = age(), asked = sct_uptime();
  begin();
  double now = sct_uptime();
  if (sct_core)
    sct_core->program_started(start_call, start_caller, now - start_call_began,
                              lived > 0 ? lived + now - asked : 0);
}

bool sct_program_goes_on(void) {
  if (stopped || !sct_core || !sct_core->open_timer()) return false;
  stopped = true;
  sct_bypass_check();
  return true;
}

void sct_program_ending(void) {
  if (stopped || !sct_core) return;
  stopped = true;
  sct_core->program_end();
  sct_bypass_check();
}

void sct_program_ended(struct sct_attendance attendance) {
  if (ended || !sct_core) return;
  ended = true;
  sct_program_ending();
  if (!sct_program_reports()) return;
  attending = attendance;
  sct_team_check_late();
  sct_wrapped_print(report);
}

/* Some shells and interpreters leave this way. In a signal handler a report could hang. */
SCT_EXPORT void _exit(int status) {
  if (sct_program_reports() && !sct_maybe_in_signal_handler()) {
    at_exit();
    at_last(status, NULL);
  }
  _Exit(status);
}
