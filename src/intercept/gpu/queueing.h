/* Tells how much of a call that only queues work was a wait for the device. A launch blocks while
 * the driver's queue is full, and an asynchronous copy if the host's memory is pageable. */
#ifndef SCT_INTERCEPT_GPU_QUEUEING_H
#define SCT_INTERCEPT_GPU_QUEUEING_H

#include <cupti.h>

/* Each gets the nanoseconds that the call took, and returns those that it waited. Any thread may
 * call them, and they take no lock. */
uint64_t sct_wait_in_copy(uint64_t taken);
uint64_t sct_wait_in_launch(const CUpti_CallbackData *call, uint64_t taken);
uint64_t sct_wait_in_graph_launch(const CUpti_CallbackData *call, uint64_t taken);

#endif
