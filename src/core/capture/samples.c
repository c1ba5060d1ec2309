/* The sampled functions of a capture. */
#include "core/capture/state.h"
#include "core/sampling/samplers.h"
#include "core/sampling/sampling.h"
#include "core/sampling/unsampled.h"

#include <math.h>

static const double period = SCT_SAMPLING_PERIOD_NS * 1e-9;

/* The samples at one address under one path. */
struct hit {
  int path;
  struct sct_loaded_object *unloaded;
  uintptr_t address;
  uint64_t samples, periods;
};
typedef SCT_ARRAY(struct hit) hit_list;

static int order_hits(const void *left, const void *right) {
  const struct hit *a = left, *b = right;
  int order = SCT_ORDER(a->path, b->path);
  if (!order) order = SCT_ORDER((uintptr_t)a->unloaded, (uintptr_t)b->unloaded);
  return order ? order : SCT_ORDER(a->address, b->address);
}

static void collect(struct sct_taking *taking, hit_list *hits,
                    const struct sct_sample_entry *entry) {
  uint32_t voided_samples = entry->voided.samples, voided_periods = entry->voided.periods,
           samples = entry->all.samples - voided_samples;
  int path = samples ? sct_taking_path_around(taking, entry->slot) : SCT_NO_PATH;
  if (path == SCT_NO_PATH) return;
  *SCT_PUSH(*hits) = (struct hit){path, entry->unloaded, entry->address, samples,
                                  entry->all.periods - voided_periods};
}

/* Sorts them, and adds up what several threads or slots have at one address of one path. */
static void join_hits(hit_list *hits) {
  SCT_SORT(*hits, order_hits);
  size_t count = 0;
  SCT_EACH (hit, *hits) {
    if (count && order_hits(&hits->at[count - 1], hit) == 0) {
      hits->at[count - 1].samples += hit->samples;
      hits->at[count - 1].periods += hit->periods;
    } else {
      hits->at[count++] = *hit;
    }
  }
  hits->count = count;
}

static struct sct_code code_of(struct sct_taking *taking, const struct hit *hit) {
  return hit->unloaded ? sct_taking_code_in(taking, hit->unloaded, hit->address, true)
                       : sct_taking_code_at(taking, hit->address, true);
}

/* The addresses of one function follow each other. Returns the first hit after them. */
static size_t take_function(struct sct_taking *taking, const hit_list *hits, size_t at) {
  const struct hit *first = &hits->at[at];
  struct sct_detail function = {
      .kind = SCT_FUNCTION, .rest = !first->address, .code = code_of(taking, first)};
  uint64_t periods = 0, hottest = 0;
  for (; at < hits->count; at++) {
    const struct hit *hit = &hits->at[at];
    struct sct_code code = code_of(taking, hit);
    if (hit->path != first->path || function.rest != !hit->address ||
        code.object != function.code.object || code.offset != function.code.offset)
      break;
    function.calls += hit->samples;
    periods += hit->periods;
    if (hit->periods <= hottest) continue;
    hottest = hit->periods;
    function.code.hot_offset = code.hot_offset;
  }
  sct_taking_add_detail(taking, first->path, function, (double)periods * period);
  return at;
}

static void take_unsampled(struct sct_taking *taking) {
  double seconds = sct_unsampled_seconds();
  struct sct_detail row = {.kind = SCT_FUNCTION,
                           .code.name = sct_intern(taking->profile, SCT_NOT_SAMPLED),
                           .calls = (uint64_t)lround(seconds / period)};
  if (seconds > 0) sct_taking_add_detail(taking, taking->program, row, seconds);
}

static void take_note(const char *text, void *profile) { sct_profile_note(profile, text); }

void sct_take_samples(struct sct_taking *taking) {
  sct_sampling_notes(take_note, taking->profile);
  if (!sct_sampling_was_on()) return;
  taking->profile->run.sampling_interval = period;
  take_unsampled(taking);
  hit_list hits = {0};
  SCT_EACH_SAMPLER (sampler)
    for (int i = 0; i < sampler->samples.count; i++)
      collect(taking, &hits, &sampler->samples.entries[i]);
  join_hits(&hits);
  for (size_t at = 0; at < hits.count;) at = take_function(taking, &hits, at);
  free(hits.at);
}
