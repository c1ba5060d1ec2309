#include "core/timers/nvtx.h"

#include "core/timers/thread.h"
#include "hooks/annotations.h"

#include <errno.h>
#include <stdlib.h>

static struct sct_nvtx_tool tool;

void sct_nvtx_begin(struct sct_slot *slot) {
  int error = errno;
  slot->nvtx_range = tool.start(sct_timer_entry(slot->timer)->name) + 1;
  errno = error;
  /* Another thread is in exit(), and may have passed this slot already. */
  if (!sct_nvtx_is_on) sct_nvtx_end(slot);
}

void sct_nvtx_end(struct sct_slot *slot) {
  int error = errno;
  uint64_t range = atomic_exchange(&slot->nvtx_range, 0);
  if (range) tool.end(range - 1);
  errno = error;
}

static void end_ranges(void) {
  SCT_EACH_THREAD (thread)
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
      if (!sct_slot_is_range(slot)) sct_nvtx_end(slot);
    }
}

void sct_nvtx_end_all(void) {
  if (sct_nvtx_is_on) end_ranges();
}

static void at_exit(void) {
  if (atomic_exchange(&sct_nvtx_is_on, false)) end_ranges();
}

/* The open ranges are the parent's to end, and the tool's threads are gone. */
static void in_child(void) { sct_nvtx_is_on = false; }

void sct_nvtx_start(void) {
  static bool tried;
  if (tried) return;
  tried = true;
  if (!sct_nvtx_tool_load(&tool, getenv(SCT_NVTX_VARIABLE))) return;
  /* After loading the tool, so that this runs before the tool's own exit handlers. */
  sct_nvtx_is_on = atexit(at_exit) == 0 && pthread_atfork(NULL, NULL, in_child) == 0;
}
