#include "core/unloading.h"

#include "base/guard.h"
#include "base/lock.h"
#include "core/samplers.h"
#include "core/sampling.h"
#include "sources/code.h"

static struct sct_lock lock = SCT_LOCK_INITIALIZER;
static sct_loaded_objects known;

/* The samples keep their copy for good, as a snapshot may be reading it at any time. */
static void hand_to_samples(struct sct_loaded_object *object) {
  struct sct_loaded_object *kept = NULL;
  SCT_EACH_SAMPLER (sampler) {
    for (int i = 0; i < sampler->samples.count; i++) {
      struct sct_sample_entry *entry = &sampler->samples.entries[i];
      if (entry->unloaded || entry->address < object->start || entry->address >= object->end)
        continue;
      if (!kept) {
        kept = sct_alloc(1, sizeof *kept);
        *kept = *object;
        object->path = NULL;
        object->functions.at = NULL;
      }
      entry->unloaded = kept;
    }
  }
}

static void update(void *unused) {
  (void)unused;
  sct_follow_loaded_objects(&known, hand_to_samples);
}

void sct_unloading_look(void) {
  if (!sct_sampling_was_on()) return;
  SCT_GUARD;
  sct_lock(&lock);
  sct_try(update, NULL);
  sct_unlock(&lock);
}
