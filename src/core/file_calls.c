#include "core/file_calls.h"

#include "core/observer.h"
#include "core/totals.h"
#include "sources/clock.h"

uint64_t sct_observe_file_call_begin(void) { return sct_now(); }

void sct_observe_file_call_end(uint64_t began, uint64_t bytes_read, uint64_t bytes_written) {
  struct sct_thread *self = sct_hot.thread;
  if (!self) return;
  int64_t elapsed = (int64_t)(sct_now() - began);
  double ticks = elapsed > 0 ? (double)elapsed : 0;
  sct_thread_add(self, SCT_IO_TIME, ticks);
  sct_thread_add(self, SCT_MPI_IO_TIME, ticks);
  if (bytes_read) sct_thread_add(self, SCT_BYTES_READ, (double)bytes_read);
  if (bytes_written) sct_thread_add(self, SCT_BYTES_WRITTEN, (double)bytes_written);
  sct_ideal_pass(self, ticks);
}
