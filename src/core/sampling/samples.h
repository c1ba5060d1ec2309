/* One thread's samples, counted by address and innermost open timer. The table has a fixed size, as
 * a signal handler fills it. Only the pages that it has come to take memory. */
#ifndef SCT_CORE_SAMPLING_SAMPLES_H
#define SCT_CORE_SAMPLING_SAMPLES_H

#include "core/timers/slot.h"

enum { SCT_SAMPLE_ENTRY_BITS = 15, SCT_SAMPLE_ENTRIES = 1 << SCT_SAMPLE_ENTRY_BITS };

struct sct_sample_entry {
  uintptr_t address; /* 0 for all that found the table full */
  const struct sct_slot *slot;
  /* The library that held the address, once that is unloaded. The entry then takes no more. */
  struct sct_loaded_object *_Atomic unloaded;
  /* Only the thread writes `all`. A reset copies it to `voided`, which readers take off. */
  struct {
    _Atomic uint32_t samples, periods;
  } all, voided;
};

struct sct_samples {
  atomic_int count;
  uint16_t index[2 * SCT_SAMPLE_ENTRIES]; /* by hash: 1 + the number of an entry, or 0 */
  struct sct_sample_entry entries[SCT_SAMPLE_ENTRIES];
};

/* All zeros is an empty table. This empties one that no handler is adding to. */
void sct_samples_clear(struct sct_samples *table);

/* Safe in a signal handler. */
void sct_samples_add(struct sct_samples *table, uintptr_t address, const struct sct_slot *slot,
                     unsigned periods);

#endif
