/* The last long calls of each thread, for a snapshot. */
#include "core/capture/state.h"
#include "core/timers/history.h"
#include "sources/clock.h"

static void take_recent_call(struct sct_taking *taking, const struct sct_thread *thread,
                             const struct sct_recent_entry *entry) {
  const struct sct_slot *slot = SCT_LOAD(entry->slot);
  const struct sct_operation_type *operation = SCT_LOAD(entry->operation);
  if (slot && !sct_taking_is_live(taking, slot)) return;
  /* An operation's slot may be that of the main thread, around a parallel region. */
  int number = slot && slot->thread == thread ? slot->thread_number : thread->thread_number;
  struct sct_recent_call call = {
      .path = slot ? sct_taking_path_of(taking, slot) : taking->program,
      .thread = sct_taking_reported_thread(taking, number),
      .operation = operation ? sct_intern(taking->profile, operation->name) : NULL,
      .seconds = sct_seconds(SCT_LOAD(entry->ticks))};
  call.at = sct_time_of(SCT_LOAD(entry->end), taking->tick) - call.seconds;
  if (call.path != SCT_NO_PATH) *SCT_PUSH(taking->process->recent_calls) = call;
}

void sct_take_recent_calls(struct sct_taking *taking) {
  SCT_EACH_THREAD (thread) {
    const struct sct_recent_calls *recent = SCT_ACQUIRE(thread->recent_calls);
    uint64_t end = recent ? SCT_ACQUIRE(recent->count) : 0;
    /* The thread goes on, and overwrites the oldest. */
    for (uint64_t i = end < SCT_RECENT_CALLS ? 0 : end - SCT_RECENT_CALLS; i < end; i++) {
      size_t taken = taking->process->recent_calls.count;
      take_recent_call(taking, thread, &recent->ring[i & (recent->size - 1)]);
      if (SCT_ACQUIRE(recent->count) >= i + recent->size)
        taking->process->recent_calls.count = taken;
    }
  }
  double now = sct_time_of(taking->began, taking->tick);
  SCT_EACH (row, taking->process->rows)
    if (row->running)
      *SCT_PUSH(taking->process->recent_calls) = (struct sct_recent_call){
          row->path, row->thread, NULL, now - row->running_for, row->running_for, true};
}
