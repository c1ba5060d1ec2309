#include "base/guard.h"

#include <errno.h>

struct sct_guard sct_guard_enter(void) {
  struct sct_guard guard = {.error_number = errno};
  fegetenv(&guard.floating_point);
  fesetenv(FE_DFL_ENV);
  return guard;
}

void sct_guard_leave(const struct sct_guard *guard) {
  fesetenv(&guard->floating_point);
  errno = guard->error_number;
}
