/* The life of libsct-cuda: it starts when both the driver and libsct have, and ends at exit. */
#include "hooks/cuda.h"
#include "intercept/gpu/cupti_library.h"
#include "intercept/gpu/driver_calls.h"
#include "intercept/gpu/records.h"
#include "intercept/process/errno_kept.h"

#include <dlfcn.h>
#include <fenv.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(const struct sct_hooks *) attached;
static atomic_bool driver_started, tried, running;
/* Keeps a snapshot's flush from outlasting the last one. */
static pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;

/* CUPTI computes with floating point, where the program may trap or read the flags. */
static void guarded(void (*work)(void)) {
  SCT_KEEP_ERRNO;
  fenv_t programs;
  fegetenv(&programs);
  fesetenv(FE_DFL_ENV);
  work();
  fesetenv(&programs);
}

static void stop(void) {
  running = false;
  sct_driver_calls_ignore();
  sct_records_ignore();
}

static void flush_ended(void) { sct_records_flush(false); }

static void flush_and_stop(void) {
  sct_records_flush(true);
  stop();
}

static void while_running(void (*work)(void)) {
  if (!running) return; /* in a forked child, the mutex may be locked for good */
  pthread_mutex_lock(&flushing);
  if (running) guarded(work);
  pthread_mutex_unlock(&flushing);
}

static void flush(void) { while_running(flush_ended); }
static void at_exit(void) { while_running(flush_and_stop); }

static const char *connect_to_cupti(const struct sct_gpu_hooks *hooks) {
  const char *why = sct_cupti_load();
  if (!why) why = sct_records_check_version();
  /* The subscription comes first: it is what tells whether another tool has CUPTI. */
  if (!why) why = sct_driver_calls_follow(hooks);
  if (why) return why;
  why = sct_records_start(hooks);
  if (why) sct_driver_calls_unsubscribe();
  return why;
}

/* libsct-intercept knows which copy of libsct measures, and whether this process is measured. */
static const struct sct_hooks *find_core(void) {
  __typeof__(sct_hooks) *find = dlsym(RTLD_DEFAULT, "sct_intercept_core");
  if (!find && attached) return attached;
  if (!find) find = dlsym(RTLD_DEFAULT, "sct_hooks");
  return find ? find() : NULL;
}

static void start(void) {
  const struct sct_hooks *core = find_core();
  if (core && core->version == SCT_HOOKS_VERSION && core->gpu_allowed() &&
      !atomic_exchange(&tried, true)) {
    const char *why = connect_to_cupti(core->gpu);
    if (why) {
      core->gpu->step_aside(why);
    } else {
      running = true;
      pthread_atfork(NULL, NULL, stop);
      /* Handlers run in reverse, so this comes before CUPTI's own and the report of sct run. */
      atexit(at_exit);
      core->gpu->begin(flush);
    }
  }
  dlerror(); /* or the program would find our failed lookups there */
}

void sct_cuda_attach(const struct sct_hooks *hooks) {
  attached = hooks;
  if (driver_started) guarded(start);
}

/* The driver calls this as it starts. Whatever happens here, the program is to go on. */
SCT_EXPORT int InitializeInjection(void);
int InitializeInjection(void) {
  driver_started = true;
  guarded(start);
  return 1;
}
