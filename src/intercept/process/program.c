#include "intercept/process/program.h"

#include "base/clocks.h"
#include "base/loader_error.h"
#include "base/symbols.h"
#include "intercept/marks/marks.h"
#include "intercept/openmp/team.h"
#include "intercept/process/bypass.h"
#include "intercept/process/first_stderr.h"
#include "intercept/process/shelter.h"
#include "intercept/process/wrapped.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct sct_hooks *attached;
static atomic_bool started, stopped, ended;
static const struct sct_operation_type *start_call;
static const void *start_caller;
static double start_call_began;
static int64_t own_at_begin, childrens_at_begin;

/* No code of ours runs at that end, so this is said at the start. */
static void warn_of_go(void) {
  if (!started && sct_object_defines(sct_executable_object(), "_cgo_topofstack"))
    sct_first_stderr_print(
        "sct: Go ends a program by a direct system call, which leaves no report. "
        "sct run --snapshots DIR keeps what is measured until then\n");
}

static void begin(void) {
  enum sct_role role = sct_run_role();
  if (role == SCT_ROLE_HELPER) return;
  if (role == SCT_ROLE_PROGRAM) attached->program.use_message_stream(sct_first_stderr_note());
  sct_call_depth++; /* a thread that libsct starts is not the program's */
  sct_core = attached->program.begin(role == SCT_ROLE_PROGRAM, started) ? attached : NULL;
  sct_call_depth--;
  if (sct_core) sct_team_check_early();
  if (sct_core) sct_bypass_check();
  if (sct_program_reports()) warn_of_go();
  own_at_begin = sct_cpu_time_of(RUSAGE_SELF);
  childrens_at_begin = sct_cpu_time_of(RUSAGE_CHILDREN);
}

static void report(struct sct_attendance attendance) {
  int64_t childrens = sct_cpu_time_of(RUSAGE_CHILDREN) - childrens_at_begin;
  bool delegated = !started && childrens > sct_cpu_time_of(RUSAGE_SELF) - own_at_begin;
  sct_core->program.report(sct_run_output(), attendance);
  if (delegated)
    sct_first_stderr_print("sct: most of the CPU time went to child processes, which are not "
                           "measured. In a script, put exec or sct run in front of the program\n");
}

bool sct_program_reports(void) { return sct_core && sct_run_role() == SCT_ROLE_PROGRAM; }

/* Not inlined, as a signal handler that calls _exit may have little stack. */
static __attribute__((noinline)) void excuse_report(const char *cause) {
  char line[256];
  stpcpy(stpcpy(stpcpy(line, "sct: no report, as "), cause),
         ". sct run --snapshots DIR keeps what is measured until then\n");
  sct_first_stderr_print(line);
}

static void end_without_mpi(void) {
  sct_program_ended((struct sct_attendance){.kind = SCT_NO_ROLL_CALL});
}

/* With MPI the report is left to MPI_Finalize, which a later handler or destructor may call. */
static void end_process(bool is_sudden) {
  if (started || !sct_core) return;
  if (!sct_program_reports()) {
    end_without_mpi();
    return;
  }
  SCT_KEEP_ERRNO;
  sct_first_stderr_keep_until_exit();
  if (sct_run_superseded()) ended = true;
  const char *failure = ended ? NULL : sct_shelter_run(end_without_mpi, is_sudden);
  ended = true;
  if (failure) excuse_report(failure);
}

static void at_exit(void) { end_process(false); }

/* The report is collective, and the other ranks may never come to it. */
static void excuse_unfinished_job(void) {
  if (started && !atomic_exchange(&ended, true))
    excuse_report("the program ended without MPI_Finalize or shmem_finalize");
}

static void at_last(int status, void *unused) {
  (void)status, (void)unused;
  if (!sct_program_reports()) return;
  excuse_unfinished_job();
  sct_core->program.name_late_timers();
}

/* What is registered while the destructors run comes after them all. Not so with atexit(), which
 * ties its handler to this library. */
__attribute__((destructor)) static void on_unload(void) {
  if (sct_program_reports()) on_exit(at_last, NULL);
}

/* For the ways out that run no destructor. */
static void at_sudden_exit(void) {
  if (!sct_program_reports()) return;
  sct_shelter_give_way();
  if (!ended) {
    end_process(true);
    excuse_unfinished_job();
  } else if (started) {
    sct_shelter_run(sct_core->program.name_late_timers, true);
  } else {
    /* The report has had the shelter, and a destructor follows it. */
    sct_core->program.name_late_timers();
  }
}

/* Why this copy of libsct cannot take the place of the attached one, or NULL. */
static const char *obstacle_to(const struct sct_hooks *hooks) {
  if (hooks->version != SCT_HOOKS_VERSION)
    return "sct: the program's libsct is of another release than libsct-intercept, so its timers "
           "get no MPI or OpenMP times; link it again\n";
  if (attached && attached->program.has_timers())
    return "sct: a library with its own libsct.a was loaded while another copy has timers. Its "
           "timers are only in its own sct_report; link it to the shared libsct\n";
  return NULL;
}

void sct_intercept_attach(const struct sct_hooks *hooks) {
  static const struct sct_hooks *refused; /* a copy may offer itself twice */
  if (hooks == attached || hooks == refused) return;
  const char *obstacle = obstacle_to(hooks);
  if (obstacle) {
    sct_first_stderr_print(obstacle);
    refused = hooks;
    return;
  }
  sct_core = NULL;
  if (attached) attached->program.detach();
  if (!attached) at_quick_exit(at_sudden_exit);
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
  sct_first_stderr_keep_until_exit(); /* a launcher waits for its ranks to end in any case */
  start_call = call;
  start_caller = caller;
  start_call_began = sct_seconds_on(CLOCK_BOOTTIME);
}

void sct_program_opens_session(void) {
  static atomic_flag seen = ATOMIC_FLAG_INIT;
  if (started || atomic_flag_test_and_set(&seen)) return;
  SCT_KEEP_ERRNO;
  sct_program_attach_early();
  sct_first_stderr_keep_until_exit();
  sct_run_claim();
  if (!sct_core) begin();
  sct_call_depth++; /* a thread that libsct starts is not the program's */
  if (sct_core) sct_core->program.mpi_session_opened();
  sct_call_depth--;
}

void sct_program_started(void (*meet)(void)) {
  if (started) return;
  sct_program_attach_early();
  started = true;
  sct_run_claim();
  if (!sct_core) begin();
  int programs_errno = errno;
  meet();
  errno = programs_errno;
  double lived = sct_run_age(), asked = sct_seconds_on(CLOCK_BOOTTIME);
  begin();
  double now = sct_seconds_on(CLOCK_BOOTTIME);
  if (sct_core)
    sct_core->program.started(start_call, start_caller, now - start_call_began,
                              lived > 0 ? lived + now - asked : 0);
}

bool sct_timer_is_open_at_finalize(void) {
  if (stopped || !sct_core || !sct_core->program.has_open_timer()) return false;
  stopped = true;
  sct_bypass_check();
  return true;
}

void sct_program_ending(void) {
  if (stopped || !sct_core) return;
  stopped = true;
  sct_core->program.end();
  sct_bypass_check();
}

void sct_program_ended(struct sct_attendance attendance) {
  if (ended || !sct_core) return;
  ended = true;
  sct_program_ending();
  if (!sct_program_reports()) return;
  sct_team_check_late();
  sct_marks_explain();
  report(attendance);
  sct_program_reported();
}

void sct_program_reported(void) {
  if (ended && sct_program_reports()) sct_core->program.begin_late_timers();
}

static void (*next_exit)(int);

/* dlsym is not safe in a signal handler. */
__attribute__((constructor)) static void find_next_exit(void) {
  SCT_KEEP_DLERROR;
  next_exit = (void (*)(int))dlsym(RTLD_NEXT, "_exit");
}

void sct_exit_unreported(int status) {
  if (next_exit) next_exit(status);
  for (;;) syscall(SYS_exit_group, status);
}

/* Some shells and interpreters leave this way, and so do signal handlers. */
SCT_EXPORT void _exit(int status) {
  at_sudden_exit();
  sct_exit_unreported(status);
}

SCT_EXPORT void _Exit(int status) {
  at_sudden_exit();
  sct_exit_unreported(status);
}
