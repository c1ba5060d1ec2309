#include "intercept/io/call.h"

#include "intercept/io/next.h"

/* Tens of microseconds or more on every clock, beside which one fstat() is little. */
enum { LONG_CALL_TICKS = 100000 };

/* The thread's calls that moved bytes: how many, and the descriptor of the last. */
static _Thread_local struct {
  unsigned count;
  int descriptor;
} transfers SCT_TLS_MODEL;

static uint64_t io_clock(void) {
  const struct sct_hooks *core = sct_core;
  return SCT_LIKELY(core) && SCT_LIKELY(!sct_call_depth) ? core->calls.io_clock() : 0;
}

static int64_t ticks_of(struct sct_io_call call) {
  uint64_t now = SCT_LIKELY(call.began) ? io_clock() : 0;
  return SCT_LIKELY(now) ? (int64_t)(now - call.began) : 0;
}

static void book(int64_t ticks, ssize_t bytes_read, ssize_t bytes_written,
                 struct sct_file_caller caller) {
  const struct sct_hooks *core = sct_core;
  if (SCT_LIKELY(core)) core->calls.io_done(ticks, bytes_read, bytes_written, caller);
}

struct sct_io_call sct_io_begin(int descriptor) {
  enum sct_descriptor_kind kind = sct_descriptor_known(descriptor);
  if (SCT_UNLIKELY(kind == SCT_NOT_ASKED) && io_clock()) kind = sct_descriptor_ask(descriptor);
  const struct sct_hooks *core = sct_core;
  bool counts = SCT_LIKELY(kind == SCT_IS_FILE) && SCT_LIKELY(core) && SCT_LIKELY(!sct_call_depth);
  return (struct sct_io_call){counts ? core->calls.io_begins() : 0, descriptor, transfers.count};
}

void sct_io_end(struct sct_io_call call, ssize_t bytes_read, ssize_t bytes_written,
                struct sct_file_caller caller) {
  if (SCT_UNLIKELY(!call.began)) return;
  int64_t ticks = ticks_of(call);
  /* Direct system calls can replace a descriptor unseen. A wait for a socket must not count. */
  if (SCT_UNLIKELY(ticks > LONG_CALL_TICKS) && sct_descriptor_ask(call.descriptor) != SCT_IS_FILE)
    ticks = bytes_read = bytes_written = 0;
  /* Another tool may carry out one wrapped call by another, which has booked the bytes. */
  if (SCT_UNLIKELY(transfers.count != call.transfers) && transfers.descriptor == call.descriptor &&
      sct_io_has_layer)
    bytes_read = bytes_written = 0;
  if (bytes_read > 0 || bytes_written > 0) {
    transfers.count++;
    transfers.descriptor = call.descriptor;
  }
  book(ticks, bytes_read, bytes_written, caller);
}

struct sct_io_call sct_io_begin_opening(void) {
  return (struct sct_io_call){.began = io_clock()};
}

void sct_io_opened(struct sct_io_call call, int descriptor, struct sct_file_caller caller) {
  int64_t ticks = ticks_of(call);
  sct_descriptor_forget(descriptor);
  if (call.began && sct_descriptor_is_file(descriptor)) book(ticks, 0, 0, caller);
}

/* Forgotten first, because another thread may get the number before the call returns. */
struct sct_io_call sct_io_begin_closing(int descriptor) {
  struct sct_io_call call = sct_io_begin(descriptor);
  sct_descriptor_forget(descriptor);
  return call;
}

void sct_io_closed(struct sct_io_call call, struct sct_file_caller caller) {
  sct_descriptor_forget(call.descriptor);
  if (call.began) book(ticks_of(call), 0, 0, caller);
}
