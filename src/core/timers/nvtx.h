/* SCT_NVTX: each call of one of the program's timers is a range for an NVTX tool.
 *
 * The ranges are started and ended, not pushed and popped, because timers need not nest. While
 * they are shown the hot path stays closed, so it needs to know nothing of them. */
#ifndef SCT_CORE_TIMERS_NVTX_H
#define SCT_CORE_TIMERS_NVTX_H

#include "core/timers/slot.h"
#include "sources/nvtx_tool.h"

/* Before any timer starts. Only the first call looks for a tool. */
void sct_nvtx_start(void);
/* These two are for while sct_nvtx_is_on. */
void sct_nvtx_begin(struct sct_slot *slot);
void sct_nvtx_end(struct sct_slot *slot);
/* Ends the open ranges of all threads. */
void sct_nvtx_end_all(void);

#endif
