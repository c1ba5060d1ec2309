#include "config.h"

#include "counters/events.h"

#include "base/diagnostics.h"
#include "counters/kernel_events.h"

#include <papi.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* A kernel event is a component of its own: -1 less its code. */
static struct event { int code, component; } events[SCT_MAX_EVENTS];
static int event_count;
static atomic_uint list_version;
static bool abandoned;

/* PAPI wants a set of its own for each component, on the thread that it counts. */
struct reader {
  unsigned list_version;
  int set_count;
  struct set {
    int handle, size;
    bool kernel; /* then the handle is a file descriptor */
    unsigned char events[SCT_MAX_EVENTS];
  } sets[SCT_MAX_EVENTS];
  long long last[SCT_MAX_EVENTS];
};
static _Thread_local struct reader *thread_reader SCT_TLS_MODEL;
static _Thread_local bool known_to_papi;

/* PAPI's tables of names and sets are not safe against concurrent changes. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;

static unsigned long thread_id(void) { return (unsigned long)pthread_self(); }

/* The program may use PAPI too, so it is never shut down. */
static const char *start_papi(void) {
  if (abandoned) return "events are not counted in a forked child";
  const int version = PAPI_VER_CURRENT;
  int status = PAPI_is_initialized() ? version : PAPI_library_init(version);
  if (status != version) return status < 0 ? PAPI_strerror(status) : "wrong PAPI version";
  status = PAPI_is_initialized() & PAPI_THREAD_LEVEL_INITED ? PAPI_OK : PAPI_thread_init(thread_id);
  return status == PAPI_OK ? NULL : PAPI_strerror(status);
}

static void close_set(struct set *set) {
  if (set->kernel) {
    close(set->handle);
    return;
  }
  long long ignored[SCT_MAX_EVENTS];
  PAPI_stop(set->handle, ignored);
  PAPI_cleanup_eventset(set->handle);
  PAPI_destroy_eventset(&set->handle);
}

/* Starts the events of one component, out of the first `count`. */
static int open_set(struct set *set, int component, int count) {
  *set = (struct set){.handle = PAPI_NULL, .kernel = component < 0};
  if (set->kernel) set->handle = sct_kernel_event_open(-1 - component);
  if (set->kernel && set->handle < 0) return PAPI_EPERM;
  int status = set->kernel ? PAPI_OK : PAPI_create_eventset(&set->handle);
  if (status != PAPI_OK) return status;
  for (int i = 0; i < count && status == PAPI_OK; i++) {
    if (events[i].component != component) continue;
    if (!set->kernel) status = PAPI_add_event(set->handle, events[i].code);
    set->events[set->size++] = (unsigned char)i;
  }
  if (status == PAPI_OK && !set->kernel) status = PAPI_start(set->handle);
  if (status != PAPI_OK) close_set(set);
  return status;
}

static const char *explain(int status) {
  switch (status) {
  case PAPI_ENOEVNT:
  case PAPI_ENOTPRESET:
    return "this machine has no such event";
  case PAPI_ECNFLCT:
  case PAPI_ECOUNT:
    return "it conflicts with an earlier event";
  case PAPI_EISRUN:
    return "the program is running PAPI counters of its own";
  default:
    return PAPI_strerror(status);
  }
}

/* PAPI lists events that a virtual machine cannot count; only starting one tells. */
static int try_event(const char *name) {
  struct event *event = &events[event_count];
  if (strlen(name) >= PAPI_HUGE_STR_LEN) return PAPI_ENOEVNT;
  int status = PAPI_event_name_to_code(name, &event->code);
  int in_kernel = sct_kernel_event_find(name);
  if (status != PAPI_OK && in_kernel < 0) return status;
  event->component = status == PAPI_OK ? PAPI_get_event_component(event->code) : -1 - in_kernel;
  for (int i = 0; i < event_count; i++)
    if (event->component < 0 && events[i].component == event->component) return PAPI_ECNFLCT;
  struct set trial;
  status = open_set(&trial, event->component, event_count + 1);
  if (status == PAPI_OK) close_set(&trial);
  return status;
}

static void close_reader(void) {
  for (int i = 0; i < thread_reader->set_count; i++) close_set(&thread_reader->sets[i]);
  free(thread_reader);
  thread_reader = NULL;
}

const char *sct_events_add(const char *name) {
  if (event_count == SCT_MAX_EVENTS) return "at most 64 events are recorded";
  const char *failure = start_papi();
  if (failure) return failure;
  pthread_mutex_lock(&changing);
  if (thread_reader) close_reader();
  int status = try_event(name);
  event_count += status == PAPI_OK;
  list_version++;
  pthread_mutex_unlock(&changing);
  return status == PAPI_OK ? NULL : explain(status);
}

void sct_events_clear(void) {
  event_count = 0;
  list_version++;
}

static bool is_first_of_component(int event) {
  for (int i = 0; i < event; i++)
    if (events[i].component == events[event].component) return false;
  return true;
}

static struct reader *open_reader(void) {
  if (abandoned) return NULL;
  pthread_mutex_lock(&changing);
  if (thread_reader) close_reader();
  struct reader *reader = thread_reader = calloc(1, sizeof *reader);
  known_to_papi = true;
  if (reader) reader->list_version = list_version;
  for (int i = 0; reader && i < event_count; i++) {
    if (!is_first_of_component(i)) continue;
    int status = open_set(&reader->sets[reader->set_count], events[i].component, event_count);
    reader->set_count += status == PAPI_OK;
    if (status != PAPI_OK)
      sct_warn("a thread cannot count events (%s), so the counts leave it out", explain(status));
  }
  pthread_mutex_unlock(&changing);
  return reader;
}

uint64_t sct_events_read(int64_t gains[SCT_MAX_EVENTS]) {
  struct reader *reader = thread_reader;
  if (!reader || reader->list_version != list_version) reader = open_reader();
  uint64_t counted = 0;
  for (int i = 0; reader && i < reader->set_count; i++) {
    const struct set *set = &reader->sets[i];
    long long values[SCT_MAX_EVENTS];
    if (set->kernel ? read(set->handle, values, sizeof *values) != sizeof *values
                    : PAPI_read(set->handle, values) != PAPI_OK)
      continue;
    for (int j = 0; j < set->size; j++) {
      int event = set->events[j];
      gains[event] = values[j] - reader->last[event];
      reader->last[event] = values[j];
      counted |= UINT64_C(1) << event;
    }
  }
  return counted;
}

void sct_events_close_thread(void) {
  if (!thread_reader) return;
  pthread_mutex_lock(&changing);
  close_reader();
  pthread_mutex_unlock(&changing);
}

/* A later thread may get this one's id, and must not inherit its state. Not before the thread ends,
 * as PAPI then forgets the program's own event sets too. */
void sct_events_end_thread(void) {
  sct_events_close_thread();
  if (!known_to_papi || abandoned) return;
  pthread_mutex_lock(&changing);
  PAPI_unregister_thread();
  pthread_mutex_unlock(&changing);
}

void sct_events_abandon(void) {
  abandoned = true;
  free(thread_reader);
  thread_reader = NULL;
}

const char *sct_events_list(void (*visit)(const char *name, const char *meaning, void *data),
                            void *data) {
  const char *failure = start_papi();
  if (failure) return failure;
  PAPI_event_info_t *info = sct_alloc(1, sizeof *info);
  int code = PAPI_PRESET_MASK, status = PAPI_enum_event(&code, PAPI_ENUM_FIRST);
  for (; status == PAPI_OK; status = PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL))
    if (PAPI_get_event_info(code, info) == PAPI_OK) visit(info->symbol, info->long_descr, data);
  code = PAPI_NATIVE_MASK;
  status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, 0);
  for (; status == PAPI_OK; status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0))
    if (PAPI_get_event_info(code, info) == PAPI_OK && strncmp(info->symbol, "perf::", 6) == 0 &&
        strncmp(info->symbol, "perf::PERF_", 11) != 0)
      visit(info->symbol, "", data);
  free(info);
  const PAPI_component_info_t *processor = PAPI_get_component_info(0);
  if (!processor || !processor->disabled) return NULL;
  for (size_t i = 0; sct_kernel_event_name(i); i++) visit(sct_kernel_event_name(i), "", data);
  return processor->disabled_reason;
}
