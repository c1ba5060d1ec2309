/* The process-wide stack of contexts. */
#include "sct.h"

#include "base/diagnostics.h"
#include "core/timers/registry.h"

static bool is_context(int context, const char *caller) {
  if (!sct_checked_life(caller)) return false;
  if (context >= 0 && context < sct_stable_count(&sct_registry.contexts)) return true;
  sct_misuse("%s: there is no context %d, so the call is ignored; pass a handle from "
             "sct_new_context",
             caller, context);
  return false;
}

static void switch_to_innermost(void) {
  size_t depth = sct_registry.context_stack.count;
  int context = depth ? sct_registry.context_stack.at[depth - 1] : 0;
  if (context == sct_registry.context) return;
  sct_registry.context = context;
  sct_registry.switched = sct_registry_changed();
}

static void push(void *context) { *SCT_PUSH(sct_registry.context_stack) = *(int *)context; }

void sct_context_start(int context) {
  if (!is_context(context, "sct_context_start")) return;
  SCT_LOCKED(&sct_registry_lock);
  if (sct_registry.context_stack.count == SCT_MAX_DEPTH || !sct_try(push, &context))
    sct_misuse("context \"%.80s\" cannot start with %zu contexts open; pair each sct_context_start "
               "with a sct_context_stop",
               sct_context_entry(context)->name, sct_registry.context_stack.count);
  switch_to_innermost();
}

void sct_context_stop(int context) {
  if (!is_context(context, "sct_context_stop")) return;
  SCT_LOCKED(&sct_registry_lock);
  int *stack = sct_registry.context_stack.at;
  size_t depth = sct_registry.context_stack.count, above = depth;
  while (above && stack[above - 1] != context) above--;
  const char *name = sct_context_entry(context)->name;
  if (!above) {
    sct_misuse("context \"%.80s\" is stopped but was not started, so the stop is ignored; call "
               "sct_context_start first",
               name);
  } else {
    if (above < depth)
      sct_misuse("context \"%.80s\" is stopped while \"%.80s\" is open inside it, which stays "
                 "current; stop the inner one first",
                 name, sct_context_entry(stack[depth - 1])->name);
    for (; above < depth; above++) stack[above - 1] = stack[above];
    sct_registry.context_stack.count--;
  }
  switch_to_innermost();
}
