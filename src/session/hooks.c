#include "session/hooks.h"

#include "base/guard.h"
#include "base/helper.h"
#include "base/loader_error.h"
#include "base/memory.h"
#include "core/gpu/gpu.h"
#include "core/life.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/observations.h"
#include "core/runtimes/program.h"
#include "core/runtimes/regions.h"
#include "core/sampling/sampling.h"
#include "core/timers/openmp.h"
#include "core/timers/range_names.h"
#include "core/timers/ranges.h"
#include "hooks/cuda.h"
#include "hooks/hooks.h"
#include "session/report.h"
#include "session/session.h"
#include "session/snapshots/saver.h"
#include "session/unreported.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <link.h>
#include <string.h>

/* Gets the CUDA driver to load libsct-cuda, and libsct-cuda to find this copy of libsct. */

static bool gpu_backend_allowed(void) {
  return sct_setting_now("SCT_GPU") != 0 && sct_setting_now("SCT_ENABLE") != 0;
}

static void attach(const struct sct_hooks *hooks, int load_flags) {
  const char *path = getenv(SCT_CUDA_VARIABLE);
  if (!path || strncmp(basename(path), SCT_CUDA_LIBRARY, strlen(SCT_CUDA_LIBRARY)) != 0) return;
  void *backend = dlopen(path, RTLD_LAZY | load_flags);
  __typeof__(sct_cuda_attach) *attach_to = backend ? dlsym(backend, "sct_cuda_attach") : NULL;
  if (attach_to) attach_to(hooks);
}

/* Not so if libsct is linked statically, or was loaded as a plugin. */
static bool is_found_by_name(const struct sct_hooks *hooks) {
  void *program = dlopen(NULL, RTLD_LAZY);
  __typeof__(sct_hooks) *find = program ? dlsym(program, "sct_hooks") : NULL;
  return find && find() == hooks;
}

/* The user's own tool prevails. An empty variable means none. */
static void name_backend(void *unused) {
  (void)unused;
  char *path = getenv(SCT_CUDA_VARIABLE) ? NULL : sct_library_find(SCT_CUDA_LIBRARY);
  if (path) setenv(SCT_CUDA_VARIABLE, path, 0);
  free(path);
}

/* Acts on SCT_GPU=1. It is for a constructor, as CUDA may start before the first call of libsct. */
static void gpu_backend_request(const struct sct_hooks *hooks) {
  if (!getenv("SCT_GPU")) return;
  SCT_GUARD;
  if (sct_setting_now("SCT_GPU") != 1 || !gpu_backend_allowed()) return;
  sct_try(name_backend, NULL);
  if (!is_found_by_name(hooks)) attach(hooks, 0);
  dlerror(); /* or the program would find our failed lookups there */
}

/* For a process that is measured only from now on, and may have started CUDA already. */
static void gpu_backend_wake(const struct sct_hooks *hooks) {
  SCT_GUARD;
  attach(hooks, RTLD_NOLOAD);
  dlerror();
}

static const struct sct_hooks hooks;

static bool program_begin(bool wrapped, bool in_mpi) {
  if (in_mpi) sct_report_saw_mpi_start();
  if (!sct_session_attach(wrapped)) return false;
  if (in_mpi)
    sct_observe_program_restart();
  else
    sct_observe_program_begin();
  if (in_mpi) gpu_backend_wake(&hooks);
  return true;
}

static bool has_timers(void) { return sct_next_live_timer(sct_registry.first_timer) >= 0; }

static void detach(void) {
  sct_snapshots_stop(false);
  sct_session_end();
  sct_registry.life = SCT_UNSTARTED;
}

static struct sct_shared_log *log_begin(int world_size) {
  enum { USUAL_BYTES = 8 << 20, BYTES_IF_ASKED_FOR = 32 << 20 };
  int wanted = sct_session_settings()->ideal_network;
  if (wanted == SCT_UNSET ? !sct_registry.under_sct_run : !wanted) return NULL;
  return sct_call_log_begin(world_size, wanted == SCT_UNSET ? USUAL_BYTES : BYTES_IF_ASKED_FOR);
}

static bool has_open_timer(void) {
  struct sct_thread *self = sct_active_thread();
  return self && sct_thread_innermost(self);
}

static void unobserved(const char *why) {
  sct_observations.misses_waits = true;
  sct_observations.unobserved = why;
}

static void note(const char *text) { sct_observations.note = text; }

static void community(int lowest, int size) {
  sct_observations.community = lowest;
  sct_observations.community_size = size;
}

static const struct sct_hooks hooks = {
    .version = SCT_HOOKS_VERSION,
    .program.begin = program_begin,
    .program.started = sct_observe_program_started,
    .program.end = sct_observe_program_end,
    .program.report = sct_report_whole_run,
    .program.use_message_stream = sct_outputs_use_stream,
    .program.begin_late_timers = sct_late_timers_begin,
    .program.name_late_timers = sct_late_timers_name,
    .program.mpi_session_opened = sct_session_join_job,
    .program.has_timers = has_timers,
    .program.has_open_timer = has_open_timer,
    .program.detach = detach,
    .program.unobserved = unobserved,
    .program.note = note,
    .threads.use_openmp = sct_openmp_use,
    .calls.enter = sct_observe_enter,
    .calls.leave_call = sct_observe_leave_call,
    .calls.enter_poll = sct_observe_enter_poll,
    .calls.poll_succeeds = sct_observe_poll_succeeds,
    .calls.file_call_begin = sct_observe_file_call_begin,
    .calls.file_call_end = sct_observe_file_call_end,
    .calls.community = community,
    .calls.io_clock = sct_io_clock,
    .calls.io_begins = sct_io_transfer_begins,
    .calls.io_done = sct_io_done,
    .calls.io_copied = sct_io_copied,
    .ranges = {sct_range_enter, sct_range_leave, sct_range_push, sct_range_pop, sct_range_number,
               sct_range_start, sct_range_stop},
    .calls.log_begin = log_begin,
    .threads.region_fork = sct_observe_region_fork,
    .threads.region_join = sct_observe_region_join,
    .threads.work_begin = sct_observe_work_begin,
    .threads.work_end = sct_observe_work_end,
    .threads.thread_begin = sct_observe_thread_begin,
    .threads.sampled_timer = sct_sampling_timer,
    .threads.assist = sct_sampling_assist,
    .program.set_paused = sct_set_paused,
    .gpu = &sct_gpu_hooks,
    .gpu_allowed = gpu_backend_allowed,
};

/* Keeps dlclose from unloading a plugin that libsct.a is linked into. Threads call this code as
 * they end, and so do signals and libsct-intercept. */
__attribute__((constructor)) static void stay_loaded(void) {
  SCT_GUARD;
  Dl_info symbol;
  struct link_map *object;
  if (dladdr1(&hooks, &symbol, (void **)&object, RTLD_DL_LINKMAP) && *object->l_name)
    dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

const struct sct_hooks *sct_hooks(void) { return &hooks; }

void sct_hooks_offer(const struct sct_hooks *offered) {
  SCT_KEEP_DLERROR;
  __typeof__(sct_intercept_attach) *attach_to = dlsym(RTLD_DEFAULT, "sct_intercept_attach");
  if (attach_to) attach_to(offered);
  gpu_backend_request(offered);
}
