#include "session/hooks.h"

#include "base/loader_error.h"
#include "core/gpu/gpu.h"
#include "core/pause.h"
#include "core/runtimes/calls.h"
#include "core/runtimes/file_calls.h"
#include "core/runtimes/io.h"
#include "core/runtimes/polling.h"
#include "core/runtimes/program.h"
#include "core/sampling/sampling.h"
#include "core/timers/openmp.h"
#include "core/timers/ranges.h"
#include "session/gpu_backend.h"
#include "session/late_timers.h"
#include "session/report.h"
#include "session/session.h"
#include "session/snapshots/saver.h"

#include <dlfcn.h>

static const struct sct_hooks hooks;

static bool program_begin(bool wrapped, bool in_mpi) {
  if (in_mpi) sct_report_saw_mpi_start();
  if (!sct_session_attach(wrapped)) return false;
  if (in_mpi)
    sct_observe_program_restart();
  else
    sct_observe_program_begin();
  if (in_mpi) sct_gpu_backend_wake(&hooks);
  return true;
}

static bool has_timers(void) { return sct_next_live_timer(sct_registry.first_timer) >= 0; }

static void detach(void) {
  sct_snapshots_stop(false);
  sct_session_end();
  sct_registry.life = SCT_UNSTARTED;
}

static bool ideal_wanted(void) { return sct_session_settings()->ideal_network; }

static int metric(const char *name, const char *unit, const char *label) {
  return sct_registry_add_metric((struct sct_metric){name, unit, label, .inclusive = true});
}

static const struct sct_hooks hooks = {
    .version = SCT_HOOKS_VERSION,
    .program_begin = program_begin,
    .program_started = sct_observe_program_started,
    .program_end = sct_observe_program_end,
    .program_report = sct_report_whole_run,
    .use_message_stream = sct_outputs_use_stream,
    .begin_late_timers = sct_late_timers_begin,
    .name_late_timers = sct_late_timers_name,
    .mpi_session_opened = sct_session_join_job,
    .has_timers = has_timers,
    .detach = detach,
    .unobserved = sct_observe_missed_waits,
    .use_openmp = sct_openmp_use,
    .enter = sct_observe_enter,
    .leave_call = sct_observe_leave_call,
    .enter_poll = sct_observe_enter_poll,
    .poll_succeeds = sct_observe_poll_succeeds,
    .file_call_begin = sct_observe_file_call_begin,
    .file_call_end = sct_observe_file_call_end,
    .community = sct_observe_community,
    .metric = metric,
    .count = sct_observe_count,
    .open_timer = sct_observe_open_timer,
    .book = sct_observe_book,
    .io_clock = sct_io_clock,
    .io_begins = sct_io_transfer_begins,
    .io_done = sct_io_done,
    .range_named = sct_registry_add_range,
    .range_begin = sct_range_begin,
    .range_end = sct_range_end,
    .range_lost = sct_range_lost,
    .ideal_wanted = ideal_wanted,
    .ideal_begin = sct_ideal_begin,
    .ideal_now = sct_ideal_now,
    .ideal_catch_up = sct_ideal_catch_up,
    .ideal_lost = sct_ideal_lost,
    .region_fork = sct_observe_region_fork,
    .region_join = sct_observe_region_join,
    .work_begin = sct_observe_work_begin,
    .work_end = sct_observe_work_end,
    .thread_begin = sct_observe_thread_begin,
    .sampled_timer = sct_sampling_timer,
    .assist = sct_sampling_assist,
    .set_paused = sct_set_paused,
    .gpu = &sct_gpu_hooks,
    .gpu_allowed = sct_gpu_backend_allowed,
};

const struct sct_hooks *sct_hooks(void) { return &hooks; }

void sct_hooks_offer(const struct sct_hooks *offered) {
  SCT_KEEP_DLERROR;
  __typeof__(sct_intercept_attach) *attach_to = dlsym(RTLD_DEFAULT, "sct_intercept_attach");
  if (attach_to) attach_to(offered);
  sct_gpu_backend_request(offered);
}
