/* A rank's rows as one total per path and thread, for formats that know no phases. */
#ifndef SCT_FORMATS_CUBE_THREAD_TOTALS_H
#define SCT_FORMATS_CUBE_THREAD_TOTALS_H

#include "profile/process.h"

/* `total` is valid until the call returns. Its thread is never negative. */
typedef void sct_total_visitor(const struct sct_row *total, void *data);

/* Visits by path, then by thread. The serial phase counts for thread 0, and a share for its
 * thread. Calls always add up, but time and counters that lie within another row do not. */
void sct_each_thread_total(const struct sct_process *process, sct_total_visitor *visit, void *data);

#endif
