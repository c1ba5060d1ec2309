/* Spare stacks, without which no handler can run on a thread whose own stack has overflowed. */
#ifndef SCT_BASE_SIGNAL_STACK_H
#define SCT_BASE_SIGNAL_STACK_H

#include <signal.h>

/* Until this is called, no thread gets one. */
void sct_signal_stacks_enable(void);

/* Gives the calling thread one until it ends, unless the program has. */
void sct_signal_stack_provide(void);

/* Marks `stack` as disabled if it is the one that the calling thread was given; a signal handler
 * may call it. */
void sct_signal_stack_disown(stack_t *stack);

#endif
