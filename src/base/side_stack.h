/* For work that must take no room on the caller's stack, which may be a coroutine's of 2 KiB. */
#ifndef SCT_BASE_SIDE_STACK_H
#define SCT_BASE_SIDE_STACK_H

/* It serves one thread at a time. */
struct sct_side_stack {
  _Alignas(16) char bytes[32 << 10];
};

/* No signal arrives meanwhile, not even a sample or a cancellation. `work` must return. */
void sct_call_on_side_stack(struct sct_side_stack *stack, void (*work)(void *), void *argument);

#endif
