/* The software-defined events that the program registers with PAPI's libsde.
 *
 * They are read through libsde's interface for tools, as PAPI's sde component does. Going through
 * PAPI would disturb them: all readers of such an event share one zero, which PAPI_start moves. */
#include "sources/events/source.h"

#include "base/diagnostics.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static int (*name_to_code)(const char *name, uint32_t *code);
static int (*read_counter)(uint32_t code, long long *value);
static int (*programs_papi_is_initialized)(void);

/* PAPI runs one callback at a time, and programs may rely on that. */
static pthread_mutex_t reading = PTHREAD_MUTEX_INITIALIZER;

static const char *find(const char *name, struct sct_event *event) {
  static const char prefix[] = "sde:::";
  if (strncmp(name, prefix, strlen(prefix)) != 0) return NULL;
  name_to_code = dlsym(RTLD_DEFAULT, "sde_ti_name_to_code");
  read_counter = dlsym(RTLD_DEFAULT, "sde_ti_read_counter");
  programs_papi_is_initialized = dlsym(RTLD_DEFAULT, "PAPI_is_initialized");
  uint32_t code;
  if (!name_to_code || !read_counter || name_to_code(name + strlen(prefix), &code) != 0)
    return NULL;
  *event = (struct sct_event){.source = &sct_sde_events,
                              .code = (int)code,
                              .scope = sct_event_scope("sde", name),
                              .type = SCT_UNTYPED_EVENT};
  return NULL;
}

static bool read_group(int handle, const int *codes, int count, long long *totals) {
  (void)handle;
  static bool warned;
  bool good = true;
  pthread_mutex_lock(&reading);
  for (int i = 0; good && i < count; i++) good = read_counter((uint32_t)codes[i], &totals[i]) == 0;
  if (!warned && programs_papi_is_initialized && programs_papi_is_initialized()) {
    warned = true;
    sct_warn("the program uses PAPI too. If it starts or resets an sde event that libsct counts, "
             "the timers that are running lose counts; register that event as PAPI_SDE_INSTANT");
  }
  pthread_mutex_unlock(&reading);
  return good;
}

const struct sct_event_source sct_sde_events = {.find = find, .read = read_group};
