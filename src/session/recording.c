#include "config.h"

#include "session/recording.h"

#include "core/gpu/gpu.h"
#include "core/metrics/events.h"
#include "core/sampling/sampling.h"
#include "session/outputs.h"

static int chosen[SCT_CHOICES] = {SCT_UNSET, SCT_UNSET, SCT_UNSET};

void sct_recording_choose(enum sct_choice choice, int value) { chosen[choice] = value; }

static int either(int choice, int otherwise) { return choice == SCT_UNSET ? otherwise : choice; }

void sct_recording_apply(const struct sct_settings *settings, bool wrapped_by_run, bool forked) {
  bool samples = !forked && either(settings->sample, wrapped_by_run);
  int events = either(chosen[SCT_CHOICE_OF_EVENTS], settings->eventcounters);
  sct_registry.callstats = either(chosen[SCT_CHOICE_OF_CALLSTATS], settings->callstats);
  sct_registry.nested = either(chosen[SCT_CHOICE_OF_NESTING], settings->nested);
  bool gpu = settings->gpu == 1 || sct_gpu_is_measured();
  sct_registry.tree_wanted = sct_outputs_with(settings->outputs, SCT_SHOWS_TREE) || samples || gpu;
  sct_registry.event_every = settings->event_every;
  sct_registry.events = either(events, SCT_EVENT_COUNTS);
  sct_registry.keeps_recent_calls = (*settings->snapshot_dir && !forked) || sct_gpu_is_measured();
  sct_registry.keeps_histories = sct_registry.callstats || wrapped_by_run || gpu ||
                                 sct_registry.keeps_recent_calls || settings->ideal_network == 1 ||
                                 sct_outputs_with(settings->outputs, SCT_SHOWS_HISTORY);
  sct_registry_changed();
  if (samples) {
    sct_sampler_calls_redirect();
    sct_sampling_start(settings->sample != SCT_UNSET);
  }
  if (events == SCT_NO_EVENTS || forked) return;
  if (*settings->event_list)
    sct_counting_start_events(settings->event_list, false);
  else if (wrapped_by_run)
    sct_counting_offer_events("PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_DP_OPS");
  else if (events != SCT_UNSET || SCT_EVENTS_BY_DEFAULT)
    sct_counting_start_events("PAPI_LD_INS,PAPI_TOT_INS,PAPI_TOT_CYC", true);
  sct_threads_interrupt();
}
