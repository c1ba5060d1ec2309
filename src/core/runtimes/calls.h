/* The two ends of a call that libsct-intercept wraps. struct sct_hooks describes both functions. */
#ifndef SCT_CORE_RUNTIMES_CALLS_H
#define SCT_CORE_RUNTIMES_CALLS_H

#include "hooks/hooks.h"

enum sct_thread_state sct_observe_enter(enum sct_thread_state state);
void sct_observe_leave_call(enum sct_thread_state previous, const struct sct_operation_type *type,
                            uint64_t bytes, int peers, const void *caller);

#endif
