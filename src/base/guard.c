#include "base/guard.h"

#include "base/loader_error.h"

_Thread_local bool sct_guarded SCT_TLS_MODEL;

struct sct_guard sct_guard_enter(void) {
  struct sct_guard guard = {.error_number = errno, .nested = sct_guarded};
  sct_guarded = true;
  guard.loader_error = sct_loader_error_take();
  fegetenv(&guard.floating_point);
  fesetenv(FE_DFL_ENV);
  return guard;
}

void sct_guard_leave(const struct sct_guard *guard) {
  sct_loader_error_restore(&guard->loader_error);
  fesetenv(&guard->floating_point);
  errno = guard->error_number;
  sct_guarded = guard->nested;
}
