#include "intercept/process/bypass.h"

#include "base/symbols.h"
#include "intercept/process/connection.h"

#include <fnmatch.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The MPI calls that wait for no other rank, without their prefix. Any other call may wait, so one
 * that a later MPI brings is safe without being listed. Starting and ending MPI are outside
 * "(program)". */
/* clang-format off */
static const char *const local_calls[] = {
    "!(request)_get_*", "*2[cf]*", "abi_*", "abort*", "address*", "aint_*", "async_*", "*attach*",
    "*attr*", "cart!(_create*|_sub*)", "comm_ack_failed*", "comm_compare*", "comm_failure_ack*",
    "comm_group*", "comm_is_revoked*", "comm_rank*", "comm_remote_*", "comm_revoke*", "comm_size*",
    "comm_test_*", "dims_create*", "dist_graph_neighbors*", "*_enqueue*", "*errhandler*", "*error*",
    "f_sync_reg*", "finalize*", "*_fn*", "*fromint", "*_get", "get_!(accumulate*)",
    "graph!(_create*)", "grequest_*", "group_*", "info_*", "init*", "is_thread_main*", "*keyval*",
    "*_name*", "op_*", "*pack*", "pcontrol*", "*_port*", "pready_list*", "precv_init*",
    "psend_init*", "*query*", "reduce_local*", "register_datarep*", "request_is_complete*",
    "session_set_info*", "sizeof*", "status_*", "t_*", "test_cancelled*", "*toint", "topo_test*",
    "type_*", "wtick*", "wtime*"};
/* clang-format on */

static char reason[320];

static bool can_wait(const char *name) {
  if (!sct_symbol_starts_with(name, "mpi_") && !sct_symbol_starts_with(name, "mpix_")) return false;
  for (size_t i = 0; i < sizeof local_calls / sizeof *local_calls; i++)
    if (fnmatch(local_calls[i], strchr(name, '_') + 1, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
      return false;
  return true;
}

/* Only MPI's own libraries define the profiling names. */
static bool is_mpi_library(struct sct_object object) {
  return sct_object_has_prefix(object, SCT_DEFINED, "pmpi");
}

/* Whether `name` is the C function behind the Fortran one, as MPI_Send is behind mpi_send__. */
static bool is_c_name_of(const char *name, const char *fortran) {
  if (strncmp(name, "MPI_", 4) != 0 || !sct_symbol_starts_with(fortran, name)) return false;
  const char *ending = fortran + strlen(name);
  return !ending[strspn(ending, "_")] || sct_symbol_starts_with(ending, "_f08");
}

struct survey {
  struct sct_object ours;
  bool past_ours;
};

static bool program_imports(struct sct_object object, void *call) {
  return sct_object_imports(object, call) && !is_mpi_library(object);
}

/* The program's own functions may have names like MPI's, but no use for the profiling ones. And
 * MPICH's Fortran functions call the C ones, where the wrappers see them. */
static bool serves_unseen(struct sct_object object, void *call) {
  return sct_object_defines(object, call) &&
         (is_mpi_library(object) || sct_object_has_prefix(object, SCT_IMPORTED, "pmpi")) &&
         !sct_object_has(object, SCT_IMPORTED, is_c_name_of, call);
}

static bool uses_unwrapped_call(struct sct_object object, const struct survey *survey) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *call = sct_symbol_name(symbols, i, SCT_IMPORTED);
    if (!sct_symbol_starts_with(call, "mpi") || sct_object_defines(survey->ours, call) ||
        !can_wait(call))
      continue;
    if (is_mpi_library(object)) return false;
    if (!sct_any_object(serves_unseen, call)) continue;
    snprintf(reason, sizeof reason, "the program uses %s, which can wait and has no wrapper in sct",
             call);
    return true;
  }
  return false;
}

/* For an object that the loader searches before ours. The executable imports nothing from itself,
 * so what it defines is taken as used. */
static bool takes_wrapped_call(struct sct_object object, const struct survey *survey) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *call = sct_symbol_name(symbols, i, SCT_DEFINED);
    if (!(can_wait(call) || sct_symbol_starts_with(call, "shmem_")) ||
        !sct_object_defines(survey->ours, call))
      continue;
    /* The program's own functions for shared memory may have such names. */
    if (sct_symbol_starts_with(call, "shmem_") &&
        !sct_object_has_prefix(object, SCT_IMPORTED, "pshmem_"))
      continue;
    if (*object.path && !sct_any_object(program_imports, call)) continue;
    if (*object.path)
      snprintf(reason, sizeof reason,
               "%s takes %s before sct sees it; put libsct-intercept ahead of it, in LD_PRELOAD or "
               "on the link line",
               basename(object.path), call);
    else
      snprintf(reason, sizeof reason,
               "a tool inside the executable takes %s before sct sees it; link that tool as a "
               "shared library, after libsct-intercept",
               call);
    return true;
  }
  return false;
}

/* Tools call the profiling names, and so do MPI's own parts and libsct, which may be inside the
 * executable. A tool shows by the names that it defines, and MPI by its use of MPI's internals. */
static bool may_use_profiling_names(struct sct_object object) {
  static const char *const internals[] = {"opal_", "ompi_", "mca_", "MPIR_", "MPIU_"};
  if (sct_object_has_prefix(object, SCT_DEFINED, "mpi_") || is_mpi_library(object)) return true;
  for (size_t i = 0; *object.path && i < sizeof internals / sizeof *internals; i++)
    if (sct_object_has_prefix(object, SCT_IMPORTED, internals[i])) return true;
  return sct_object_mentions(object, "sct_intercept_attach");
}

static bool calls_profiling_name(struct sct_object object) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *call = sct_symbol_name(symbols, i, SCT_IMPORTED);
    if (!sct_symbol_starts_with(call, "pmpi") || !can_wait(call + 1)) continue;
    if (may_use_profiling_names(object)) return false;
    snprintf(reason, sizeof reason, "%s calls %s, which sct cannot see; call %s instead",
             *object.path ? basename(object.path) : "the program", call, call + 1);
    return true;
  }
  return false;
}

static bool bypasses(struct sct_object object, void *data) {
  struct survey *survey = data;
  if (sct_object_holds(object, reason)) survey->past_ours = true;
  return (!survey->past_ours && takes_wrapped_call(object, survey)) ||
         uses_unwrapped_call(object, survey) || calls_profiling_name(object);
}

bool sct_is_whole_mpi(struct sct_object object) {
  return sct_object_defines(object, "PMPI_T_init_thread");
}

static bool is_other_mpi(struct sct_object object, void *unused) {
  (void)unused;
  if (!*object.path || !sct_is_whole_mpi(object) || sct_object_is(object, SCT_MPI_SONAME))
    return false;
  snprintf(reason, sizeof reason,
           "the program has loaded %s, and this sct was built for another MPI; use an sct that was "
           "configured with that one",
           basename(object.path));
  return true;
}

/* MPICH gives itself away by a setting, and Open MPI by a file's name. Searching takes time, and
 * a process on its own waits for no other, so this looks only where a launcher has started it. */
static bool has_mpi_inside(struct sct_object executable) {
  static bool looked;
  if (looked || !(getenv("PMIX_RANK") || getenv("PMI_RANK"))) return false;
  looked = true;
  if (!sct_object_mentions(executable, "MPIR_CVAR_ABORT_ON_LEAKED_HANDLES") &&
      !sct_object_mentions(executable, "help-mpi-runtime.txt"))
    return false;
  snprintf(reason, sizeof reason, "MPI is linked statically; link the program with the shared one");
  return true;
}

static bool find_reason(void) {
  struct survey survey = {.ours = sct_object_at(reason)};
  if (sct_object_named(SCT_MPI_SONAME).path) return sct_any_object(bypasses, &survey);
  return sct_any_object(is_other_mpi, NULL) || has_mpi_inside(sct_executable_object());
}

void sct_bypass_check(void) {
  SCT_KEEP_ERRNO;
  /* A reason is written once, as a snapshot may be reading it. */
  if (*reason || find_reason()) sct_core->program.unobserved(reason);
}

/* Stubs call nothing of MPI's, and look nothing up. */
void sct_bypass_passed(const char *name, struct sct_object library) {
  static atomic_flag said = ATOMIC_FLAG_INIT;
  static char why[sizeof reason];
  bool communicates =
      sct_is_whole_mpi(library) || sct_object_defines(library, "shmem_ctx_quiet") ||
      (sct_object_named(SCT_MPI_SONAME).path && can_wait(name) &&
       sct_object_imports(library, "dlsym") && !sct_object_defines(library, "MPI_Comm_rank"));
  if (!communicates || !sct_core || atomic_flag_test_and_set(&said)) return;
  snprintf(why, sizeof why, "%s goes to %s, which is not the library that this sct was built for",
           name, basename(library.path));
  sct_core->program.unobserved(why);
}
