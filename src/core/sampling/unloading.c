/* Keeps samples and call sites with their library when that is unloaded, and another may take its
 * addresses. */

#include "base/guard.h"
#include "core/sampling/sampling.h"
#include "sources/code.h"
#include "sources/unwind/walk.h"

#include <link.h>

static sct_loaded_objects known;
/* Those that tallies point to. They stay for good, as a snapshot may read them at any time. */
static SCT_ARRAY(void *) unloaded;

static void hand_to_tallies(struct sct_loaded_object *object) {
  struct sct_loaded_object *kept = NULL;
  sct_unwinders_forget();
  SCT_EACH_TALLY (tally, store) {
    uintptr_t address = (uintptr_t)tally->key.place;
    if (tally->unloaded || address < object->start || address >= object->end) continue;
    if (!kept) {
      kept = sct_alloc(1, sizeof *kept);
      *SCT_PUSH(unloaded) = kept;
      sct_resolve_object(object);
      *kept = *object;
      object->path = NULL;
    }
    tally->unloaded = kept;
  }
}

static void update(void *unused) {
  (void)unused;
  sct_follow_loaded_objects(&known, hand_to_tallies);
}

/* The loader's lock, which it holds during a visit, serves as ours. A second one could deadlock
 * with a program that calls dlclose in a visit of its own. */
static int update_under_loaders_lock(struct dl_phdr_info *first, size_t size, void *unused) {
  (void)first, (void)size;
  sct_try(update, unused);
  return 1;
}

void sct_unloading_look(void) {
  if (!sct_sampling_was_on()) return;
  SCT_GUARD;
  dl_iterate_phdr(update_under_loaders_lock, NULL);
}
