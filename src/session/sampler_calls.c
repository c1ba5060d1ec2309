/* The calls of the program's that the sampler must hear of. */
#include "session/recording.h"

#include "core/sampling/sampling.h"
#include "session/snapshots/imports.h"
#include "session/snapshots/signals.h"
#include "sources/cpu_timer.h"

#include <pthread.h>
#include <stdatomic.h>

#define EACH_CALL(X) X(pthread_cancel) X(dlclose)
SCT_DECLARE_IMPORTS(EACH_CALL);

static void recover(void *unused) {
  (void)unused;
  sct_cpu_timers_recover();
}

/* A thread that cancels itself may not come back from the call. */
static int replace_pthread_cancel(pthread_t thread) {
  volatile int result;
  pthread_cleanup_push(recover, NULL);
  result = SCT_ORIGINAL(pthread_cancel)(thread);
  pthread_cleanup_pop(true);
  return result;
}

static int replace_dlclose(void *library) {
  sct_unloading_look();
  int result = SCT_ORIGINAL(dlclose)(library);
  sct_unloading_look();
  return result;
}

SCT_DEFINE_IMPORTS(EACH_CALL);

void sct_sampler_calls_redirect(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&done)) return;
  sct_signal_calls_redirect();
  sct_redirect_for_good(imports, IMPORTS);
}
