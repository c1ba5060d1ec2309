/* The sampled functions of a capture. */
#include "base/diagnostics.h"
#include "core/samples.h"
#include "core/sampling.h"
#include "core/taking.h"
#include "sources/cpu_timer.h"

static const double period = SCT_SAMPLING_PERIOD_NS * 1e-9;

static int order_places(const void *left, const void *right) {
  const struct sct_sampled_place *a = left, *b = right;
  if (a->path != b->path) return a->path < b->path ? -1 : 1;
  return (a->address > b->address) - (a->address < b->address);
}

static void collect(struct sct_taking *taking, const struct sct_sample_entry *entry) {
  uint32_t voided_samples = entry->voided.samples, voided_periods = entry->voided.periods,
           samples = entry->all.samples - voided_samples;
  int path = samples ? sct_taking_path_around(taking, entry->slot) : SCT_NO_PATH;
  if (path == SCT_NO_PATH) return;
  *SCT_PUSH(taking->places) = (struct sct_sampled_place){path, entry->address, samples,
                                                         entry->all.periods - voided_periods};
}

/* Sorts them, and adds up what several threads or slots have at one address of one path. */
static void join_places(struct sct_taking *taking) {
  SCT_SORT(taking->places, order_places);
  size_t count = 0;
  SCT_EACH (place, taking->places) {
    if (count && order_places(&taking->places.at[count - 1], place) == 0) {
      taking->places.at[count - 1].samples += place->samples;
      taking->places.at[count - 1].periods += place->periods;
    } else {
      taking->places.at[count++] = *place;
    }
  }
  taking->places.count = count;
}

/* The addresses of one function follow each other. Returns the first place after them. */
static size_t take_function(struct sct_taking *taking, size_t at) {
  const struct sct_sampled_place *first = &taking->places.at[at];
  struct sct_detail function = {.kind = SCT_FUNCTION,
                                .rest = !first->address,
                                .code = sct_taking_code_at(taking, first->address, true)};
  uint64_t periods = 0, hottest = 0;
  for (; at < taking->places.count; at++) {
    const struct sct_sampled_place *place = &taking->places.at[at];
    struct sct_code code = sct_taking_code_at(taking, place->address, true);
    if (place->path != first->path || function.rest != !place->address ||
        code.object != function.code.object || code.offset != function.code.offset)
      break;
    function.calls += place->samples;
    periods += place->periods;
    if (place->periods <= hottest) continue;
    hottest = place->periods;
    function.code.hot_offset = code.hot_offset;
  }
  sct_taking_add_detail(taking, first->path, function, (double)periods * period);
  return at;
}

void sct_take_samples(struct sct_taking *taking) {
  if (!sct_sampling_was_on()) return;
  if (sct_cpu_timers_recover())
    sct_warn("the program's first pthread_cancel interrupted sampling, so functions have too "
             "little time; the timers are right");
  taking->profile->run.sampling_interval = period;
  SCT_EACH_THREAD (thread) {
    const struct sct_samples *table = thread->samples;
    for (int i = 0; table && i < table->count; i++) collect(taking, &table->entries[i]);
  }
  join_places(taking);
  for (size_t at = 0; at < taking->places.count;) at = take_function(taking, at);
}
