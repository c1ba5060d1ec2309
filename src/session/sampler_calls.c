/* The calls of the program's that the sampler must hear of. */
#include "session/recording.h"

#include "base/memory.h"
#include "core/sampling/sampling.h"
#include "session/snapshots/imports.h"
#include "session/snapshots/signals.h"
#include "sources/cpu_timer.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>

static __typeof__(pthread_cancel) replace_pthread_cancel;
static __typeof__(dlclose) replace_dlclose;

enum { PTHREAD_CANCEL, DLCLOSE };

static struct sct_import imports[] = {
    [PTHREAD_CANCEL] = {.name = "pthread_cancel", .replacement = (void *)replace_pthread_cancel},
    [DLCLOSE] = {.name = "dlclose", .replacement = (void *)replace_dlclose},
};

static void *original(int which) { return imports[which].original; }

static void recover(void *unused) {
  (void)unused;
  sct_cpu_timers_recover();
}

/* A thread that cancels itself may not come back from the call. */
static int replace_pthread_cancel(pthread_t thread) {
  volatile int result;
  pthread_cleanup_push(recover, NULL);
  result = ((__typeof__(pthread_cancel) *)original(PTHREAD_CANCEL))(thread);
  pthread_cleanup_pop(true);
  return result;
}

static int replace_dlclose(void *library) {
  sct_unloading_look();
  int result = ((__typeof__(dlclose) *)original(DLCLOSE))(library);
  sct_unloading_look();
  return result;
}

void sct_sampler_calls_redirect(void) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (atomic_flag_test_and_set(&done)) return;
  sct_signal_calls_redirect();
  sct_redirect_for_good(imports, SCT_LENGTH(imports));
}
