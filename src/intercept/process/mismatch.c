/* Catches, before main, the programs that sct run cannot measure. This is done here and not in the
 * command, because only here is it known what a wrapper starts and what the loader has found. */
#include "config.h"

#include "base/symbols.h"
#include "hooks/run_protocol.h"
#include "intercept/process/bypass.h"
#include "intercept/process/program.h"
#include "intercept/process/wrapped.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <unistd.h>

static bool is_other_mpi(struct sct_object object, void *unused) {
  (void)unused;
  return strncmp(basename(object.path), "libmpi", strlen("libmpi")) == 0 &&
         sct_is_whole_mpi(object) && !sct_object_is(object, SCT_MPI_SONAME);
}

static bool complain_of_mpi(const char *name) {
  const char *theirs = sct_first_object(is_other_mpi, NULL).path;
  if (!theirs) return false;
  fprintf(stderr,
          "sct: %s was built for another MPI: it uses %s, and this sct was built %s. Use an sct "
          "that was configured with the program's MPI (MPICC=...)\n",
          name, theirs, *SCT_MPI_SONAME ? "for " SCT_MPI_SONAME : "without MPI");
  return true;
}

static bool complain_of_launcher(const char *name) {
  const char *pid = getenv(SCT_RUN_PID);
  if (!pid || !*pid || !sct_is_launcher(name)) return false;
  fprintf(stderr, "sct: " SCT_RUN_LAUNCHER_ADVICE "\n", name, name);
  return true;
}

/* A preloaded profiler may have started its timer, which would outlive the exec and its handler. */
static void start_again(char **argv) {
  setitimer(ITIMER_PROF, &(struct itimerval){0}, NULL);
  execv("/proc/self/exe", argv);
}

/* The C library passes main's arguments to constructors. */
static __attribute__((constructor)) void check_program(int argc, char **argv) {
  enum sct_role role = sct_run_role();
  if (role == SCT_ROLE_LINKED) return;
  const char *name = program_invocation_short_name;
  if (!complain_of_launcher(name) && !complain_of_mpi(name)) return;
  /* Nothing has run yet, so the command refuses. Halfway through a script, the job goes on. */
  if (role == SCT_ROLE_PROGRAM) sct_exit_unreported(2);
  fprintf(stderr, "sct: %s runs unmeasured\n", name);
  if (sct_run_release() && argc > 0) start_again(argv);
}
