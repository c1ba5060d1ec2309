/* Catches, before main, the programs that sct run cannot measure. This is done here and not in the
 * command, because only here is it known what a wrapper starts and what the loader has found. */
#include "hooks/run_protocol.h"
#include "intercept/process/objects.h"
#include "intercept/process/program.h"
#include "intercept/process/wrapped.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The MPI library, other than the one that defines `ours`, that the program has loaded. */
static const char *other_mpi(const void *ours) {
  struct link_map *object = NULL;
  dlinfo(dlopen(NULL, RTLD_LAZY), RTLD_DI_LINKMAP, (void *)&object);
  for (; object; object = object->l_next) {
    if (strncmp(basename(object->l_name), "libmpi", strlen("libmpi")) != 0) continue;
    const void *init = sct_object_symbol(object->l_name, "PMPI_Initialized");
    if (init && init != ours) return sct_object_at(init).path;
  }
  return NULL;
}

static bool complain_of_mpi(const char *name) {
  const void *ours = sct_object_symbol(sct_object_at((void *)other_mpi).path, "PMPI_Initialized");
  const char *theirs = other_mpi(ours);
  if (theirs)
    fprintf(
        stderr,
        "sct: %s was built for another MPI: it uses %s, and this sct was built %s%s. Use an sct "
        "that was configured with the program's MPI (MPICC=...)\n",
        name, theirs, ours ? "for " : "without MPI", ours ? sct_object_at(ours).path : "");
  return theirs != NULL;
}

static bool complain_of_launcher(const char *name) {
  const char *pid = getenv(SCT_RUN_PID);
  if (!pid || !*pid || !sct_is_launcher(name)) return false;
  fprintf(stderr, "sct: " SCT_RUN_LAUNCHER_ADVICE "\n", name, name);
  return true;
}

/* The C library passes main's arguments to constructors. */
static __attribute__((constructor)) void check_program(int argc, char **argv) {
  enum sct_role role = sct_wrapped_role();
  if (role == SCT_ROLE_LINKED) return;
  const char *name = program_invocation_short_name;
  if (!complain_of_launcher(name) && !complain_of_mpi(name)) return;
  /* Nothing has run yet, so the command refuses. Halfway through a script, the job goes on. */
  if (role == SCT_ROLE_PROGRAM) sct_exit_unreported(2);
  fprintf(stderr, "sct: %s runs unmeasured\n", name);
  if (sct_wrapped_release() && argc > 0) execv("/proc/self/exe", argv);
}
