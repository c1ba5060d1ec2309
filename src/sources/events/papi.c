/* Events from PAPI. A group is an event set, which PAPI wants for each component and thread. */
#include "sources/events/events.h"
#include "sources/events/papi_library.h"
#include "sources/events/source.h"

#include <dirent.h>
#include <linux/perf_event.h>
#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* For how much of the time the kernel runs counters that take turns.
 *
 * PAPI scales their counts by that share, and does not tell it. The counters' file descriptors do,
 * and they are those of perf_event that appear while PAPI opens its event set. */
struct turns {
  int count, next;
  struct turn {
    int descriptor;
    uint64_t enabled, running; /* nanoseconds, when it was last asked */
  } of[4 * SCT_MAX_EVENTS];
};

static _Atomic uint64_t all_enabled, all_running;

/* The kernel numbers counters as they are opened. Other files get 0. */
static uint64_t counter_number(DIR *folder, const char *name, int descriptor) {
  char target[32] = "";
  uint64_t number = 0;
  if (readlinkat(dirfd(folder), name, target, sizeof target - 1) < 0) return 0;
  if (strcmp(target, "anon_inode:[perf_event]") != 0) return 0;
  return ioctl(descriptor, PERF_EVENT_IOC_ID, &number) == 0 ? number : 0;
}

/* Returns the number of the process's newest counter. `turns` takes those that are newer than
 * `above`, unless it is NULL. */
static uint64_t find_counters(struct turns *turns, uint64_t above) {
  DIR *folder = opendir("/proc/self/fd");
  if (!folder) return 0;
  uint64_t highest = 0;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    int descriptor = (int)strtol(entry->d_name, NULL, 10);
    uint64_t number = counter_number(folder, entry->d_name, descriptor);
    if (number > highest) highest = number;
    if (turns && number > above && turns->count < (int)SCT_LENGTH(turns->of))
      turns->of[turns->count++] = (struct turn){.descriptor = descriptor};
  }
  closedir(folder);
  return highest;
}

/* Adds the next counter's times to what sct_events_share_counted divides. */
static void sample_next(struct turns *turns) {
  if (!turns->count) return;
  struct turn *turn = &turns->of[turns->next];
  turns->next = (turns->next + 1) % turns->count;
  struct {
    uint64_t count, enabled, running;
  } now;
  if (read(turn->descriptor, &now, sizeof now) != sizeof now) return;
  all_enabled += now.enabled - turn->enabled;
  all_running += now.running - turn->running;
  turn->enabled = now.enabled;
  turn->running = now.running;
}

double sct_events_share_counted(void) {
  return all_enabled ? (double)all_running / (double)all_enabled : NAN;
}

static struct sct_papi_library papi;
static _Thread_local bool known_to_papi;

/* The calling thread's set that takes turns. Only the processor's component has one. */
static _Thread_local struct multiplexed {
  int set;
  long long highest[SCT_MAX_EVENTS];
  struct turns turns;
} * multiplexed;

static unsigned long thread_id(void) { return (unsigned long)pthread_self(); }

/* A PAPI that is linked statically is the program's too, so it may be running already, and it is
 * never shut down. */
static const char *start_papi(void) {
  static bool tried;
  static const char *missing;
  if (!tried) missing = sct_papi_load(&papi);
  tried = true;
  if (missing) return missing;
  const int version = PAPI_VER_CURRENT;
  int status = papi.is_initialized() ? version : papi.library_init(version);
  if (status != version) return status < 0 ? papi.strerror(status) : "wrong PAPI version";
  status = papi.is_initialized() & PAPI_THREAD_LEVEL_INITED ? PAPI_OK : papi.thread_init(thread_id);
  return status == PAPI_OK ? NULL : papi.strerror(status);
}

static const char *explain(int status) {
  switch (status) {
  case PAPI_ENOEVNT:
  case PAPI_ENOTPRESET:
    return "this machine has no such event";
  case PAPI_ECNFLCT:
  case PAPI_ECOUNT:
    return "it conflicts with an earlier event";
  case PAPI_EPERM:
    return sct_perf_event_paranoid() > 0 ? "kernel.perf_event_paranoid is too high to count it"
                                         : papi.strerror(status);
  case PAPI_EISRUN:
    return "the program is running PAPI counters of its own";
  default:
    return papi.strerror(status) ? papi.strerror(status) : "PAPI failed";
  }
}

/* Where counting is forbidden, PAPI says only that a component is disabled, or knows no event. */
static const char *explain_missing(const char *name, int status) {
  bool of_processor = !strstr(name, ":::");
  const PAPI_component_info_t *processor = papi.get_component_info(0);
  const char *forbidden = processor && processor->disabled ? sct_counters_forbidden() : NULL;
  return of_processor && forbidden ? forbidden : explain(status);
}

/* PAPI counts in user mode unless the name says otherwise, and the scheduler never runs there. */
static bool always_counts_zero(const char *name) {
  bool schedulers = strcasestr(name, "MIGRATIONS") || strcasestr(name, "SWITCHES") ||
                    strncasecmp(name, "perf::CS:", 9) == 0 || strcasestr(name, "sched:");
  return schedulers && !strcasestr(name, ":k=1");
}

static void describe(struct sct_event *event, const char *name, const char *component,
                     const PAPI_event_info_t *info) {
  bool preset = event->code & PAPI_PRESET_MASK, perf = strncmp(component, "perf_event", 10) == 0;
  event->scope = sct_event_scope(component, name);
  event->type = strcmp(component, "sde") == 0           ? SCT_UNTYPED_EVENT
                : info->data_type == PAPI_DATATYPE_FP64 ? SCT_DOUBLE_EVENT
                                                        : SCT_INTEGER_EVENT;
  /* A preset may be made of several native events, and its formula is worked out in doubles. */
  event->descriptors = !perf ? 0 : preset ? (int)info->count : 1;
  event->on_processor = strcmp(component, "perf_event") == 0 && event->descriptors > 0;
  event->integer_only = perf && (!preset || strcmp(info->derived, "NOT_DERIVED") == 0);
}

static const char *find(const char *name, struct sct_event *event) {
  static PAPI_event_info_t info; /* too large for a thread's stack */
  const char *failure = start_papi();
  if (failure) return failure;
  if (strlen(name) >= PAPI_HUGE_STR_LEN) return explain(PAPI_ENOEVNT);
  int status = papi.event_name_to_code(name, &event->code);
  if (status != PAPI_OK) return explain_missing(name, status);
  event->group = papi.get_event_component(event->code);
  const PAPI_component_info_t *component = papi.get_component_info(event->group);
  if (!component) return explain_missing(name, PAPI_ENOEVNT);
  if (component->disabled && event->group == 0) return explain_missing(name, PAPI_ENOEVNT);
  if (strcmp(component->name, "perf_event") == 0 && always_counts_zero(name))
    return "it happens only in the kernel; add :k=1 if you may count there";
  if (papi.get_event_info(event->code, &info) != PAPI_OK) memset(&info, 0, sizeof info);
  describe(event, name, component->name, &info);
  event->source = &sct_papi_events;
  return NULL;
}

static void close_set(int set) {
  long long ignored[SCT_MAX_EVENTS];
  if (multiplexed && multiplexed->set == set) {
    free(multiplexed);
    multiplexed = NULL;
  }
  if (!papi.is_initialized()) return;
  papi.stop(set, ignored);
  papi.cleanup_eventset(set);
  papi.destroy_eventset(&set);
}

/* Only the kernel's multiplexing will do, as PAPI's own takes a signal and a timer. For that reason
 * too PAPI_multiplex_init is not called, which would stop the program's timer. */
static int make_multiplexed(int set, int component) {
  if (!papi.get_component_info(component)->kernel_multiplex) return PAPI_ECNFLCT;
  int status = papi.assign_eventset_component(set, component);
  return status == PAPI_OK ? papi.set_multiplex(set) : status;
}

static const char *start_set(int *set, const int *codes, int count, bool multiplex) {
  if (!papi.is_initialized()) return "the program has shut PAPI down";
  known_to_papi = true;
  *set = PAPI_NULL;
  int status = papi.create_eventset(set);
  if (status != PAPI_OK) return explain(status);
  if (multiplex) status = make_multiplexed(*set, papi.get_event_component(*codes));
  for (int i = 0; i < count && status == PAPI_OK; i++) status = papi.add_event(*set, codes[i]);
  if (status == PAPI_OK) status = papi.start(*set);
  if (status == PAPI_OK) return NULL;
  close_set(*set);
  return explain(status);
}

static const char *open_set(int *set, const int *codes, int count, bool multiplex) {
  uint64_t newest = multiplex ? find_counters(NULL, 0) : 0;
  const char *failure = start_set(set, codes, count, multiplex);
  if (failure || !multiplex || !(multiplexed = calloc(1, sizeof *multiplexed))) return failure;
  multiplexed->set = *set;
  find_counters(&multiplexed->turns, newest);
  return NULL;
}

static bool read_set(int set, const int *codes, int count, long long *totals) {
  (void)codes;
  if (!papi.is_initialized() || papi.read(set, totals) != PAPI_OK) return false;
  if (!multiplexed || multiplexed->set != set) return true;
  sample_next(&multiplexed->turns);
  /* An estimate of a total can fall, which would give a timer a count below 0. */
  for (int i = 0; i < count; i++) {
    if (totals[i] < multiplexed->highest[i]) totals[i] = multiplexed->highest[i];
    multiplexed->highest[i] = totals[i];
  }
  return true;
}

/* A later thread may get this one's id, and must not inherit its state. */
static void end_thread(void) {
  if (known_to_papi && papi.is_initialized()) papi.unregister_thread();
}

const struct sct_event_source sct_papi_events = {
    .find = find, .read = read_set, .open = open_set, .close = close_set, .end_thread = end_thread};

static bool is_generic(const char *name) {
  struct sct_event kernels = {0};
  sct_kernel_events.find(name, &kernels);
  return !kernels.source && strncmp(name, "perf::", 6) == 0 &&
         strncmp(name, "perf::PERF_", 11) != 0;
}

const char *sct_papi_events_list(sct_event_visitor *visit, void *data) {
  const char *failure = start_papi();
  if (failure) return failure;
  PAPI_event_info_t *info = sct_alloc(1, sizeof *info);
  int code = PAPI_PRESET_MASK, status = papi.enum_event(&code, PAPI_ENUM_FIRST);
  for (; status == PAPI_OK; status = papi.enum_event(&code, PAPI_PRESET_ENUM_AVAIL))
    if (papi.get_event_info(code, info) == PAPI_OK) visit(info->symbol, info->long_descr, data);
  code = PAPI_NATIVE_MASK;
  status = papi.enum_cmp_event(&code, PAPI_ENUM_FIRST, 0);
  for (; status == PAPI_OK; status = papi.enum_cmp_event(&code, PAPI_ENUM_EVENTS, 0))
    if (papi.get_event_info(code, info) == PAPI_OK && is_generic(info->symbol))
      visit(info->symbol, "", data);
  free(info);
  const PAPI_component_info_t *processor = papi.get_component_info(0);
  return processor && processor->disabled ? processor->disabled_reason : NULL;
}
