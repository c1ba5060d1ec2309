/* The sampled functions of a capture. */
#include "base/diagnostics.h"
#include "core/samples.h"
#include "core/sampling.h"
#include "core/taking.h"
#include "sources/cpu_timer.h"

static const double period = SCT_SAMPLING_PERIOD_NS * 1e-9;

/* The samples at one address under one path. */
struct hit {
  int path;
  uintptr_t address;
  uint64_t samples, periods;
};
typedef SCT_ARRAY(struct hit) hit_list;

static int order_hits(const void *left, const void *right) {
  const struct hit *a = left, *b = right;
  return a->path != b->path ? SCT_ORDER(a->path, b->path) : SCT_ORDER(a->address, b->address);
}

static void collect(struct sct_taking *taking, hit_list *hits,
                    const struct sct_sample_entry *entry) {
  uint32_t voided_samples = entry->voided.samples, voided_periods = entry->voided.periods,
           samples = entry->all.samples - voided_samples;
  int path = samples ? sct_taking_path_around(taking, entry->slot) : SCT_NO_PATH;
  if (path == SCT_NO_PATH) return;
  *SCT_PUSH(*hits) =
      (struct hit){path, entry->address, samples, entry->all.periods - voided_periods};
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

/* The addresses of one function follow each other. Returns the first hit after them. */
static size_t take_function(struct sct_taking *taking, const hit_list *hits, size_t at) {
  const struct hit *first = &hits->at[at];
  struct sct_detail function = {.kind = SCT_FUNCTION,
                                .rest = !first->address,
                                .code = sct_taking_code_at(taking, first->address, true)};
  uint64_t periods = 0, hottest = 0;
  for (; at < hits->count; at++) {
    const struct hit *hit = &hits->at[at];
    struct sct_code code = sct_taking_code_at(taking, hit->address, true);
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

void sct_take_samples(struct sct_taking *taking) {
  if (!sct_sampling_was_on()) return;
  if (sct_cpu_timers_recover())
    sct_warn("the program's first pthread_cancel interrupted sampling, so functions have too "
             "little time; the timers are right");
  taking->profile->run.sampling_interval = period;
  hit_list hits = {0};
  SCT_EACH_THREAD (thread) {
    const struct sct_samples *table = thread->samples;
    for (int i = 0; table && i < table->count; i++) collect(taking, &hits, &table->entries[i]);
  }
  join_hits(&hits);
  for (size_t at = 0; at < hits.count;) at = take_function(taking, &hits, at);
  free(hits.at);
}
