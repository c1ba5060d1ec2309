/* What the sampler keeps for a thread. It is apart from struct sct_thread, as threads are sampled
 * that are not measured otherwise. It is never freed, and serves another thread once its own ends.
 */
#ifndef SCT_CORE_SAMPLING_SAMPLERS_H
#define SCT_CORE_SAMPLING_SAMPLERS_H

#include "core/sampling/samples.h"
#include "sources/cpu_timer.h"

struct sct_sampler {
  struct sct_sampler *next;
  atomic_bool taken;
  struct sct_cpu_timer timer;
  struct sct_sample_moment {
    bool at_work;
    uint64_t entered, pause; /* the thread's and the registry's */
    unsigned resets;
  } previous;
  struct sct_samples samples;
};

extern _Atomic(struct sct_sampler *) sct_samplers;
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define SCT_EACH_SAMPLER(sampler)                                                                  \
  for (struct sct_sampler *sampler = sct_samplers; (sampler); (sampler) = (sampler)->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* One that is not taken, or NULL if memory ran out. Under sct_registry_lock. */
struct sct_sampler *sct_sampler_take(void);

#endif
