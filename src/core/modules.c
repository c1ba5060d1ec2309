#include "core/modules.h"

#include "core/capture/parts.h"
#include "core/gpu/gpu.h"
#include "core/metrics/events.h"
#include "core/metrics/rank_values.h"
#include "core/runtimes/call_log.h"
#include "core/runtimes/program.h"
#include "core/runtimes/rank_state.h"
#include "core/runtimes/regions.h"
#include "core/sampling/sampling.h"
#include "core/timers/nvtx.h"
#include "core/timers/ranges.h"
#include "core/timers/slow_path.h"
#include "sources/resources.h"

/* What a thread has open ends from the inside out. The tallies come after all that write them, and
 * the threads and the registry last, since all else points into them. */
const struct sct_module sct_modules[] = {
    {.forked = sct_threads_forked},
    {.stop = sct_nvtx_end_all},
    {.end_thread = sct_ranges_end_all},
    {.end_thread = sct_stop_everything},
    {.end_thread = sct_worker_slots_end,
     .reset = sct_team_size_clear,
     .clear = sct_team_size_clear},
    {.clear = sct_observe_program_clear},
    {.release_thread = sct_events_end_thread,
     .forked = sct_events_abandon,
     .stop = sct_counting_clear},
    {.release_thread = sct_resources_end_thread,
     .reset = sct_rank_values_restart,
     .forked = sct_resources_forked,
     .stop = sct_rank_values_end},
    {.begin_thread = sct_rank_state_begin_thread,
     .end_thread = sct_rank_state_end_thread,
     .reset = sct_rank_state_restart,
     .forked = sct_rank_state_forked,
     .clear = sct_rank_state_clear},
    {.begin_thread = sct_sampling_begin_thread,
     .reset = sct_sampling_restart,
     .forked = sct_sampling_forked,
     .stop = sct_sampling_clear,
     .capture = sct_take_sampling},
    {.forked = sct_gpu_forked, .stop = sct_gpu_clear, .capture = sct_take_gpu_time},
    {.end_thread = sct_call_log_end_thread,
     .forked = sct_call_log_clear,
     .clear = sct_call_log_clear,
     .capture = sct_take_log},
    {.clear = sct_tallies_clear, .capture = sct_take_tallies},
    {.capture = sct_take_stacks},
    {.capture = sct_take_recent_calls},
    {.clear = sct_threads_clear},
    {.clear = sct_registry_clear},
};
const struct sct_module *const sct_modules_end = sct_modules + SCT_LENGTH(sct_modules);
