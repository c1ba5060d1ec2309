/* Which descriptors are files. The kernel is asked at the first use of one, and the answer is kept
 * until a wrapper sees that number closed or given out again. All here is safe in a signal handler,
 * and keeps errno. */
#ifndef SCT_INTERCEPT_IO_DESCRIPTORS_H
#define SCT_INTERCEPT_IO_DESCRIPTORS_H

#include "base/likely.h"
#include "intercept/process/connection.h"

#include <stdatomic.h>

enum sct_descriptor_kind { SCT_NOT_ASKED, SCT_IS_FILE, SCT_IS_NO_FILE };

/* Higher numbers are asked about at every call. */
enum { SCT_KEPT_DESCRIPTORS = 1 << 16 };
extern _Atomic unsigned char sct_descriptor_kinds[SCT_KEPT_DESCRIPTORS] SCT_HIDDEN;

static inline enum sct_descriptor_kind sct_descriptor_known(int descriptor) {
  if (descriptor < 0) return SCT_IS_NO_FILE;
  if (SCT_UNLIKELY(descriptor >= SCT_KEPT_DESCRIPTORS)) return SCT_NOT_ASKED;
  return atomic_load_explicit(&sct_descriptor_kinds[descriptor], memory_order_relaxed);
}

enum sct_descriptor_kind sct_descriptor_ask(int descriptor);

static inline bool sct_descriptor_is_file(int descriptor) {
  enum sct_descriptor_kind kind = sct_descriptor_known(descriptor);
  return (kind == SCT_NOT_ASKED ? sct_descriptor_ask(descriptor) : kind) == SCT_IS_FILE;
}

/* Returns `descriptor`, which may be the -1 of a failed call. */
int sct_descriptor_forget(int descriptor);
void sct_descriptors_forget(unsigned first, unsigned last);

#endif
