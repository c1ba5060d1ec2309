#include "core/sampling/samplers.h"

#include <stddef.h>
#include <sys/mman.h>

_Atomic(struct sct_sampler *) sct_samplers;

struct sct_sampler *sct_sampler_take(void) {
  SCT_EACH_SAMPLER (sampler)
    if (!atomic_exchange(&sampler->taken, true)) return sampler;
  struct sct_sampler *sampler =
      mmap(NULL, sizeof *sampler, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (sampler == MAP_FAILED) return NULL;
  sampler->taken = true;
  sampler->next = sct_samplers;
  sct_samplers = sampler;
  return sampler;
}
