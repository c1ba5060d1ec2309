/* The life of libsct-cuda: it starts when both the driver and libsct have, and ends at exit. */
#include "hooks/cuda.h"
#include "intercept/gpu/cupti_library.h"
#include "intercept/gpu/records.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static _Atomic(const struct sct_hooks *) attached;
static atomic_bool driver_started, tried, running;
/* Keeps a snapshot's flush from outlasting the last one. */
static pthread_mutex_t flushing = PTHREAD_MUTEX_INITIALIZER;

static void stop(void) {
  running = false;
  sct_driver_calls_ignore();
  sct_records_ignore();
}

static void flush_and_stop(void) {
  sct_records_flush_unfinished_too();
  stop();
}

static void while_running(void (*work)(void)) {
  if (!running) return; /* in a forked child, the mutex may be locked for good */
  SCT_CUPTI_GUARD;
  pthread_mutex_lock(&flushing);
  if (running) {
    sct_devices_identify();
    work();
  }
  pthread_mutex_unlock(&flushing);
}

static bool flush(void) {
  while_running(sct_records_flush);
  /* After the last flush, a buffer that is still out is another tool's, and is not held back. */
  return !running || !sct_records_are_held_back();
}

static void at_exit(void) { while_running(flush_and_stop); }

static const struct sct_gpu_backend backend = {flush, sct_device_name};

static const char *connect_to_cupti(const struct sct_gpu_hooks *hooks) {
  int driver_version = sct_devices_find_driver();
  const char *why =
      driver_version ? sct_cupti_load(driver_version) : "the CUDA driver does not tell its version";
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

static void start(bool late) {
  SCT_CUPTI_GUARD;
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
      core->gpu->begin(&backend, late);
    }
  }
  dlerror(); /* or the program would find our failed lookups there */
}

void sct_cuda_attach(const struct sct_hooks *hooks) {
  attached = hooks;
  if (driver_started) start(true);
}

/* The driver calls this as it starts. Whatever happens here, the program is to go on. */
SCT_EXPORT int InitializeInjection(void);
int InitializeInjection(void) {
  driver_started = true;
  start(false);
  return 1;
}
