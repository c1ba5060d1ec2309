#include "intercept/process/bypass.h"

#include "intercept/process/connection.h"
#include "intercept/process/errno_kept.h"
#include "intercept/process/symbols.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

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

static bool equals(const char *name, const char *text) { return strcmp(name, text) == 0; }

static bool starts_with(const char *name, const char *text) {
  return strncasecmp(name, text, strlen(text)) == 0;
}

static bool can_wait(const char *name) {
  if (!starts_with(name, "mpi_") && !starts_with(name, "mpix_")) return false;
  for (size_t i = 0; i < sizeof local_calls / sizeof *local_calls; i++)
    if (fnmatch(local_calls[i], strchr(name, '_') + 1, FNM_CASEFOLD | FNM_EXTMATCH) == 0)
      return false;
  return true;
}

/* Only MPI's own libraries define the profiling names. */
static bool is_mpi_library(struct sct_symbols symbols) {
  return sct_symbols_have(symbols, SCT_DEFINED, starts_with, "pmpi");
}

/* Whether `name` is the C function behind the Fortran one, as MPI_Send is behind mpi_send__. */
static bool is_c_name_of(const char *name, const char *fortran) {
  if (strncmp(name, "MPI_", 4) != 0 || !starts_with(fortran, name)) return false;
  const char *ending = fortran + strlen(name);
  return !ending[strspn(ending, "_")] || starts_with(ending, "_f08");
}

struct survey {
  struct sct_symbols ours;
  bool past_ours;
  const char *call; /* that is being looked into */
};

static bool is_wrapped(const struct survey *survey, const char *name) {
  return sct_symbols_have(survey->ours, SCT_DEFINED, equals, name);
}

static bool program_imports(struct sct_object object, void *data) {
  const struct survey *survey = data;
  struct sct_symbols symbols = sct_symbols_of(object);
  return sct_symbols_have(symbols, SCT_IMPORTED, equals, survey->call) && !is_mpi_library(symbols);
}

/* The program's own functions may have names like MPI's, but no use for the profiling ones. And
 * MPICH's Fortran functions call the C ones, where the wrappers see them. */
static bool serves_unseen(struct sct_object object, void *data) {
  const struct survey *survey = data;
  struct sct_symbols symbols = sct_symbols_of(object);
  return sct_symbols_have(symbols, SCT_DEFINED, equals, survey->call) &&
         (is_mpi_library(symbols) ||
          sct_symbols_have(symbols, SCT_IMPORTED, starts_with, "pmpi")) &&
         !sct_symbols_have(symbols, SCT_IMPORTED, is_c_name_of, survey->call);
}

static bool uses_unwrapped_call(struct sct_object object, struct survey *survey) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *call = survey->call = sct_symbol_name(symbols, i, SCT_IMPORTED);
    if (!starts_with(call, "mpi") || is_wrapped(survey, call) || !can_wait(call)) continue;
    if (is_mpi_library(symbols)) return false;
    if (!sct_any_object(serves_unseen, survey)) continue;
    snprintf(reason, sizeof reason, "the program uses %s, which can wait and has no wrapper in sct",
             call);
    return true;
  }
  return false;
}

/* For an object that the loader searches before ours. The executable imports nothing from itself,
 * so what it defines is taken as used. */
static bool takes_wrapped_call(struct sct_object object, struct survey *survey) {
  struct sct_symbols symbols = sct_symbols_of(object);
  for (size_t i = 0; i < symbols.count; i++) {
    const char *call = survey->call = sct_symbol_name(symbols, i, SCT_DEFINED);
    if (!(can_wait(call) || starts_with(call, "shmem_")) || !is_wrapped(survey, call)) continue;
    if (*object.path && !sct_any_object(program_imports, survey)) continue;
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

static bool bypasses(struct sct_object object, void *data) {
  struct survey *survey = data;
  if (sct_object_holds(object, reason)) survey->past_ours = true;
  return (!survey->past_ours && takes_wrapped_call(object, survey)) ||
         uses_unwrapped_call(object, survey);
}

void sct_bypass_check(void) {
  SCT_KEEP_ERRNO;
  struct survey survey = {.ours = sct_symbols_of(sct_object_at(reason))};
  /* A reason is written once, as a snapshot may be reading it. */
  if (*reason || sct_any_object(bypasses, &survey)) sct_core->unobserved(reason);
}
