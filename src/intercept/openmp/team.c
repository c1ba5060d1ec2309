#include "intercept/openmp/team.h"

#include "base/loader_error.h"
#include "base/symbols.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <strings.h>

_Thread_local struct sct_member sct_member SCT_TLS_MODEL;
_Thread_local const void *sct_outlined SCT_TLS_MODEL;
bool sct_ompt_active;
static bool gave_way;

static const char without_ompt[] =
    "the OpenMP runtime did not start sct's OMPT tool; unset OMP_TOOL and remove other OMPT tools, "
    "or use the runtime of GCC, LLVM or Intel";

static bool has_runtime(void) { return dlsym(RTLD_DEFAULT, "omp_get_level") != NULL; }

static bool runtime_is_libgomp(void) {
  return dlsym(RTLD_DEFAULT, "GOMP_PLUGIN_fatal") && !dlsym(RTLD_DEFAULT, "__kmpc_fork_call");
}

void sct_team_note_other_tool(void) {
  gave_way = true;
  if (sct_core) sct_core->program.unobserved(without_ompt);
}

void sct_team_check_early(void) {
  SCT_KEEP_DLERROR;
  if (gave_way) sct_core->program.unobserved(without_ompt);
  if (!has_runtime()) return;
  if (runtime_is_libgomp()) {
    if (!sct_object_holds(sct_object_at(&sct_ompt_active), dlsym(RTLD_DEFAULT, "GOMP_parallel")))
      sct_core->program.unobserved(
          "libgomp comes before libsct-intercept; link -lsct-intercept before "
          "-lgomp, or use sct run");
    return;
  }
  const char *tools = getenv("OMP_TOOL");
  if (tools && strcasecmp(tools, "disabled") == 0) sct_core->program.unobserved(without_ompt);
}

static bool is_other_runtime(struct sct_object object, void *unused) {
  (void)unused;
  return sct_object_defines(object, "omp_get_level") &&
         !sct_object_defines(object, "GOMP_PLUGIN_fatal");
}

void sct_team_check_late(void) {
  /* Without dlsym() where that can be, as it waits for any dlopen() that another thread is in. */
  if (sct_ompt_active || !sct_any_object(is_other_runtime, NULL)) return;
  SCT_KEEP_DLERROR;
  if (!has_runtime() || runtime_is_libgomp()) return;
  /* A runtime looks for tools at its first use, which may be still to come. */
  int (*max_threads)(void) = (int (*)(void))dlsym(RTLD_DEFAULT, "omp_get_max_threads");
  if (max_threads && max_threads() > 1 && !sct_ompt_active)
    sct_core->program.unobserved(without_ompt);
}
