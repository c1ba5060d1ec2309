/* The list of events, and each thread's counters for it. */
#include "config.h"

#include "sources/events/events.h"

#include "base/clocks.h"
#include "base/diagnostics.h"
#include "base/guard.h"
#include "sources/events/source.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/queue.h>

/* The first that knows a name counts it. */
static const struct sct_event_source *const sources[] = {&sct_kernel_events, &sct_sde_events,
                                                         &sct_papi_events};

static struct sct_event events[SCT_MAX_EVENTS];
static int event_count;
static atomic_uint list_version;
static bool abandoned, may_multiplex = true;

/* The thread that counts the events of the process, and those of the node if `counts_node`. */
static pthread_t delegate;
static bool counts_node;

/* Events that one call reads. */
struct group {
  const struct sct_event_source *source;
  int handle, size, descriptors;
  bool integer_only;
  int codes[SCT_MAX_EVENTS];
  unsigned char events[SCT_MAX_EVENTS], types[SCT_MAX_EVENTS];
};

/* A thread's counters. The masks have a bit for each event. */
struct reader {
  unsigned list_version;
  uint64_t shared;  /* of the process or the node */
  uint64_t begun;   /* `last` holds a reading */
  uint64_t awaited; /* shared, and not yet registered at the last read */
  long long last[SCT_MAX_EVENTS];
  /* Only for a plain thread. */
  LIST_ENTRY(reader) link;
  clockid_t cpu_clock;
  double cpu_time_at_open;
  bool is_plain, lacks_events;

  int group_count;
  struct group groups[];
};
static _Thread_local struct reader *thread_reader SCT_TLS_MODEL;

/* Set while the thread is in this file. A signal handler or an event's callback that comes back
 * into libsct then leaves the events alone, and so waits for no lock that its own thread holds. */
static _Thread_local volatile bool busy SCT_TLS_MODEL;

/* Held to open and close counters, as PAPI's tables are not safe against concurrent changes. The
 * child of a fork never takes it. */
static pthread_mutex_t changing = PTHREAD_MUTEX_INITIALIZER;
static int descriptors_held = 2; /* for the copies of PAPI and libpfm */
static LIST_HEAD(, reader) plain_readers;
static double cpu_time_lacked; /* by the plain threads that have closed their readers */

static _Thread_local enum sct_thread_counting counting SCT_TLS_MODEL;

static bool begin_change(void) {
  if (busy || abandoned) return false;
  busy = true;
  pthread_mutex_lock(&changing);
  return true;
}

static void end_change(void) {
  pthread_mutex_unlock(&changing);
  busy = false;
}

static uint64_t bit(int event) { return UINT64_C(1) << event; }

/* Of the first `count` events, those that are read together with `event`. */
static uint64_t group_of(int event, int count) {
  uint64_t members = 0;
  for (int i = 0; i < count; i++)
    if (events[i].source == events[event].source && events[i].group == events[event].group)
      members |= bit(i);
  return members;
}

static const char *open_group(struct group *group, uint64_t members) {
  *group = (struct group){.source = events[__builtin_ctzll(members)].source, .integer_only = true};
  bool multiplexed = false;
  for (; members; members &= members - 1) {
    const struct sct_event *event = &events[__builtin_ctzll(members)];
    group->descriptors += event->descriptors;
    group->integer_only &= event->integer_only && !event->multiplexed;
    multiplexed |= event->multiplexed;
    group->codes[group->size] = event->code;
    group->types[group->size] = (unsigned char)event->type;
    group->events[group->size++] = (unsigned char)(event - events);
  }
  if (group->descriptors && descriptors_held + group->descriptors > sct_descriptor_allowance())
    return "libsct leaves most file descriptors to the program; raise 'ulimit -n'";
  const char *failure = group->source->open ? group->source->open(&group->handle, group->codes,
                                                                  group->size, multiplexed)
                                            : NULL;
  if (!failure) descriptors_held += group->descriptors;
  return failure;
}

static void close_group(const struct group *group) {
  if (group->source->close) group->source->close(group->handle);
  descriptors_held -= group->descriptors;
}

static double cpu_time_of(const struct reader *reader) {
  return sct_seconds_on(reader->cpu_clock) - reader->cpu_time_at_open;
}

static void close_reader(void) {
  if (thread_reader && thread_reader->is_plain) {
    if (thread_reader->lacks_events) cpu_time_lacked += cpu_time_of(thread_reader);
    LIST_REMOVE(thread_reader, link);
  }
  for (int i = 0; thread_reader && i < thread_reader->group_count; i++)
    close_group(&thread_reader->groups[i]);
  free(thread_reader);
  thread_reader = NULL;
}

static const char *try_group(uint64_t members) {
  struct group trial;
  const char *failure = open_group(&trial, members);
  if (!failure) close_group(&trial);
  return failure;
}

/* Taking turns helps an event that counts alone, but not beside the others. */
static bool try_multiplexing(int event, uint64_t members) {
  if (!may_multiplex || !events[event].on_processor || try_group(bit(event))) return false;
  events[event].multiplexed = true;
  return !try_group(members);
}

/* PAPI lists events that a virtual machine cannot count; only starting one tells. */
static const char *try_event(const char *name) {
  struct sct_event *event = &events[event_count];
  const char *failure = NULL;
  *event = (struct sct_event){0};
  for (size_t i = 0; i < SCT_LENGTH(sources) && !event->source; i++)
    failure = sources[i]->find(name, event);
  if (failure) return failure;
  uint64_t members = group_of(event_count, event_count + 1);
  failure = try_group(members);
  if (failure && !try_multiplexing(event_count, members)) return failure;
  if (event->scope == SCT_OF_NODE) counts_node = sct_first_rank_of_node();
  return NULL;
}

const char *sct_events_add(const char *name) {
  SCT_GUARD;
  if (event_count == SCT_MAX_EVENTS) return "at most 64 events are recorded";
  if (!begin_change()) return "events cannot start in a forked child or in a signal handler";
  close_reader();
  const char *failure = try_event(name);
  dlerror(); /* forgets the symbols that were not found, lest the program take that for its own */
  event_count += !failure;
  delegate = pthread_self();
  list_version++;
  end_change();
  return failure;
}

void sct_events_allow_multiplexing(bool allow) { may_multiplex = allow; }

uint64_t sct_events_multiplexed(void) {
  uint64_t found = 0;
  for (int i = 0; i < event_count; i++)
    if (events[i].multiplexed) found |= group_of(i, event_count);
  return found;
}

uint64_t sct_events_exact_on_processor(void) {
  uint64_t found = 0;
  for (int i = 0; i < event_count; i++)
    if (events[i].on_processor) found |= bit(i);
  return found & ~sct_events_multiplexed();
}

void sct_events_clear(void) {
  if (!begin_change()) return;
  event_count = 0;
  list_version++;
  end_change();
}

static uint64_t events_of(enum sct_event_scope scope) {
  uint64_t found = 0;
  for (int i = 0; i < event_count; i++)
    if (events[i].scope == scope) found |= bit(i);
  return found;
}

/* Returns why the last group that failed did. The reader then goes without that group. */
static const char *open_reader(void) {
  uint64_t shared = events_of(SCT_OF_PROCESS) | (counts_node ? events_of(SCT_OF_NODE) : 0);
  uint64_t left = events_of(SCT_OF_THREAD) | (pthread_equal(delegate, pthread_self()) ? shared : 0);
  struct reader *reader = calloc(1, sizeof *reader + (size_t)event_count * sizeof(struct group));
  if (!reader) return "memory ran out";
  reader->list_version = list_version;
  reader->shared = shared;
  reader->is_plain = counting != SCT_AS_TEAM_THREAD;
  reader->lacks_events = counting == SCT_AS_UNCOUNTED_THREAD;
  if (reader->lacks_events) left = 0;
  const char *failure = NULL;
  while (left) {
    uint64_t members = left & group_of(__builtin_ctzll(left), event_count);
    const char *reason = open_group(&reader->groups[reader->group_count], members);
    if (reason)
      failure = reason;
    else
      reader->group_count++;
    left &= ~members;
  }
  if (failure) reader->lacks_events = true;
  if (reader->is_plain) {
    pthread_getcpuclockid(pthread_self(), &reader->cpu_clock);
    reader->cpu_time_at_open = sct_seconds_on(reader->cpu_clock);
    LIST_INSERT_HEAD(&plain_readers, reader, link);
  }
  thread_reader = reader;
  return failure;
}

static void renew_reader(void) {
  SCT_GUARD;
  if (!begin_change()) return;
  close_reader();
  const char *failure = open_reader();
  end_change();
  if (failure) sct_warn("the event counts leave out threads that cannot count: %s", failure);
}

/* No count reaches 2^61, and the bits of a double between 2^-255 and 2^257 say more than that. */
static bool holds_double(long long reading, enum sct_event_type type) {
  unsigned exponent = (unsigned long long)reading >> 52 & 0x7ff;
  if (type == SCT_UNTYPED_EVENT) return exponent >= 0x300 && exponent < 0x500;
  return type == SCT_DOUBLE_EVENT;
}

/* An infinity or a NaN reads as 0, since sums with it could trap. */
static double value_of(long long reading, enum sct_event_type type) {
  if (!holds_double(reading, type)) return (double)reading;
  double value = 0;
  if (((unsigned long long)reading >> 52 & 0x7ff) != 0x7ff) memcpy(&value, &reading, sizeof value);
  return value;
}

static double gain_between(long long before, long long after, enum sct_event_type type) {
  if (holds_double(before, type) || holds_double(after, type))
    return value_of(after, type) - value_of(before, type);
  return (double)(long long)((unsigned long long)after - (unsigned long long)before);
}

/* libsde gives -1 for an event that the program has yet to register, as is usual under sct run. A
 * thread's count then starts at 0, but a node's has been running since long before. */
static bool take_reading(struct reader *reader, int event, enum sct_event_type type,
                         long long reading, double *gain) {
  if (type == SCT_UNTYPED_EVENT && reading == -1) {
    reader->begun |= bit(event) & ~reader->shared;
    reader->awaited |= bit(event) & ~reader->begun;
    return false;
  }
  bool begun = reader->begun & bit(event), late = !begun && reader->awaited & bit(event);
  *gain = begun ? gain_between(reader->last[event], reading, type) : 0;
  reader->last[event] = reading;
  reader->begun |= bit(event);
  if (late)
    sct_warn("an sde event of the node was registered while timers ran, so they miss its start; "
             "register it before MPI_Init or sct_init");
  return true;
}

static bool read_guarded(const struct group *group, long long *totals) {
  SCT_GUARD;
  return group->source->read(group->handle, group->codes, group->size, totals);
}

uint64_t sct_events_read(double gains[SCT_MAX_EVENTS]) {
  if (busy || abandoned) return 0;
  if (!thread_reader || thread_reader->list_version != list_version) renew_reader();
  busy = true;
  struct reader *reader = thread_reader;
  int callers_errno = errno;
  uint64_t counted = 0;
  for (int i = 0; reader && i < reader->group_count; i++) {
    const struct group *group = &reader->groups[i];
    long long totals[SCT_MAX_EVENTS];
    bool good = group->integer_only
                    ? group->source->read(group->handle, group->codes, group->size, totals)
                    : read_guarded(group, totals);
    if (!good) sct_warn("events could not be read, so some counts are missing or come late");
    for (int j = 0; good && j < group->size; j++) {
      int event = group->events[j];
      if (take_reading(reader, event, group->types[j], totals[j], &gains[event]))
        counted |= bit(event);
    }
  }
  errno = callers_errno;
  busy = false;
  return counted;
}

void sct_events_count_thread(enum sct_thread_counting how) { counting = how; }

double sct_events_share_missed(void) {
  /* The thread that holds the lock may have crashed, and be waiting for a snapshot. */
  struct timespec soon = {.tv_sec = time(NULL) + 2};
  if (busy || abandoned) return 0;
  busy = true;
  if (pthread_mutex_timedlock(&changing, &soon) != 0) {
    busy = false;
    return 0;
  }
  double missed = cpu_time_lacked;
  const struct reader *reader;
  LIST_FOREACH(reader, &plain_readers, link) {
    if (reader->lacks_events || reader != thread_reader) missed += cpu_time_of(reader);
  }
  end_change();
  return missed > 0 ? missed / sct_seconds_on(CLOCK_PROCESS_CPUTIME_ID) : 0;
}

uint64_t sct_events_of_threads(void) { return events_of(SCT_OF_THREAD); }

void sct_events_measure_from_here(void) {
  if (thread_reader) thread_reader->awaited = 0;
}

void sct_events_close_thread(void) {
  if (!thread_reader) return;
  SCT_GUARD;
  if (!begin_change()) return;
  close_reader();
  end_change();
}

void sct_events_end_thread(void) {
  if (!list_version) return;
  SCT_GUARD;
  if (!begin_change()) return;
  close_reader();
  for (size_t i = 0; i < SCT_LENGTH(sources); i++)
    if (sources[i]->end_thread) sources[i]->end_thread();
  end_change();
}

void sct_events_abandon(void) { abandoned = true; }

bool sct_program_has_papi(void) {
  bool found = dlsym(RTLD_DEFAULT, "PAPI_library_init");
  dlerror();
  return found;
}

const char *sct_events_list(sct_event_visitor *visit, void *data) {
  const char *trouble = sct_papi_events_list(visit, data);
  sct_kernel_events_list(visit, data);
  return trouble;
}
