#include "core/timers/thread.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/signal_stack.h"
#include "base/thread_id.h"
#include "core/timers/openmp.h"
#include "sources/clock.h"
#include "sources/nvtx_tool.h"

#include <string.h>
#include <unistd.h>

_Thread_local struct sct_hot sct_hot SCT_TLS_MODEL;
_Atomic(struct sct_thread *) sct_threads;

/* Static, so that workers can point at its stack before it has made a call. */
static struct sct_thread main_thread;
static bool main_thread_listed;
static pid_t main_thread_id;
static atomic_int plain_threads;
static const struct sct_stack empty_stack;
/* What a cache holds for a timer that the thread has not used. */
static struct sct_slot unused_slot = {.generation = SCT_UNCACHED};

static void (*welcome_thread)(struct sct_thread *self);
static pthread_key_t exit_key;
static bool have_exit_key;

void sct_thread_detach(struct sct_thread *thread) {
  thread->hot->capacity = 0;
  thread->hot->thread = NULL;
  thread->hot = NULL;
}

void sct_threads_start(bool claim, void (*welcome)(struct sct_thread *self),
                       void (*on_thread_exit)(void *unused)) {
  welcome_thread = welcome;
  /* Keys can run out when a simulator loads thousands of copies; its threads never end. */
  if (!have_exit_key) have_exit_key = pthread_key_create(&exit_key, on_thread_exit) == 0;
  sct_openmp_find();
  pid_t caller = sct_thread_id();
  main_thread_id = claim && caller != getpid() && sct_openmp_number() == 0 ? caller : getpid();
}

int sct_plain_threads_timed(void) {
  int count = 0;
  SCT_EACH_THREAD (thread) {
    int number = SCT_FIRST_PLAIN_THREAD - thread->plain_number;
    if (thread->has_timed && number >= count) count = number + 1;
  }
  return count;
}

static int plain_number(struct sct_thread *thread) {
  if (!thread->plain_number) thread->plain_number = SCT_FIRST_PLAIN_THREAD - plain_threads++;
  return thread->plain_number;
}

static struct sct_thread *enlist(struct sct_thread *thread, int thread_number) {
  thread->thread_number = thread_number;
  thread->tallies.thread = thread;
  thread->next = SCT_LOAD(sct_threads);
  SCT_RELEASE(sct_threads, thread);
  return thread;
}

/* Reuses the record of an ended thread with this number. The oldest comes last in the list, and is
 * taken so that the numbers of plain threads stay small. */
static struct sct_thread *unused_record(int thread_number) {
  struct sct_thread *found = NULL;
  SCT_EACH_THREAD (thread)
    if (!thread->hot && thread->thread_number == thread_number) found = thread;
  return found;
}

static struct sct_thread *thread_for(int thread_number) {
  if (thread_number == SCT_SERIAL_PHASE && !main_thread_listed) {
    main_thread_listed = true;
    return enlist(&main_thread, thread_number);
  }
  struct sct_thread *thread = unused_record(thread_number);
  if (thread) return thread;
  thread = aligned_alloc(_Alignof(struct sct_thread), sizeof *thread);
  return thread ? enlist(memset(thread, 0, sizeof *thread), thread_number) : NULL;
}

struct sct_thread *sct_thread_register(void) {
  SCT_GUARD;
  /* Ask the runtime before taking the lock: it may start up, and call libsct-intercept. */
  bool is_main = sct_thread_id() == main_thread_id;
  int number = is_main ? 0 : sct_openmp_number();
  sct_lock(&sct_registry_lock);
  sct_signal_stack_provide();
  int thread_number = is_main && !main_thread.hot ? SCT_SERIAL_PHASE
                      : number > 0                ? number
                                                  : SCT_FIRST_PLAIN_THREAD;
  struct sct_thread *self = thread_for(thread_number);
  if (self) {
    bool in_openmp = thread_number == SCT_SERIAL_PHASE || number;
    self->hot = &sct_hot;
    self->growth = (struct sct_growth){0};
    self->events_read_at = 0;
    self->below = in_openmp ? &main_thread.stacks[0] : &empty_stack;
    self->is_openmp_worker = number;
    self->state = SCT_STATE_USEFUL;
    /* Its slots were cached for another thread's phase query. */
    for (unsigned i = 0; i < self->cache_size; i++)
      if (self->cache[i] != &unused_slot) sct_slot_uncache(self->cache[i]);
    sct_hot.thread = self;
    sct_hot.cache = self->cache;
    sct_hot.ask_phase = !in_openmp ? sct_openmp_nowhere
                        : number   ? sct_openmp.thread_number
                                   : sct_openmp.level;
    if (have_exit_key) pthread_setspecific(exit_key, self);
    if (welcome_thread) welcome_thread(self);
  }
  sct_unlock(&sct_registry_lock);
  if (!self) sct_warn("memory ran out, so a new thread is not timed; the others go on");
  return self;
}

/* LLVM's runtime starts up at its first query, and leaves errno changed. */
static void start_up_openmp(void) {
  static int (*asked)(void);
  if (asked == sct_openmp.level) return;
  SCT_GUARD;
  asked = sct_openmp.level;
  asked();
}

int sct_thread_number(struct sct_thread *self) {
  if (self->thread_number == SCT_SERIAL_PHASE) {
    start_up_openmp();
    /* The runtime may have been found since this thread's first call. */
    sct_hot.ask_phase = sct_openmp.level;
    return sct_openmp.level() ? 0 : SCT_SERIAL_PHASE;
  }
  int number = self->below == &empty_stack ? 0 : sct_openmp_number();
  return number > 0 ? number : plain_number(self);
}

bool sct_thread_make_room(struct sct_thread *self, int timer) {
  unsigned size = self->cache_size ? self->cache_size : 64;
  if ((unsigned)timer < self->cache_size) return true;
  SCT_DEFER_SIGNALS;
  while (size <= (unsigned)timer) size *= 2;
  struct sct_slot **cache = realloc(self->cache, size * sizeof(struct sct_slot *));
  if (!cache) return false;
  for (unsigned i = self->cache_size; i < size; i++) cache[i] = &unused_slot;
  sct_hot.cache = self->cache = cache;
  self->cache_size = size;
  return true;
}

void sct_thread_open_hot_path(struct sct_thread *self) {
  if (self->reads_events || sct_clock != SCT_CLOCK_TSC || SCT_LOAD(sct_nvtx_is_on)) return;
  if (SCT_LOAD(sct_hot.capacity) != self->cache_size) sct_hot.capacity = self->cache_size;
  /* After opening it, so that either we see the change or sct_threads_interrupt sees us. */
  if (sct_events_are_on()) sct_hot.capacity = 0;
}

void sct_threads_interrupt(void) {
  sct_lock(&sct_registry_lock);
  SCT_EACH_THREAD (thread)
    if (thread->hot) thread->hot->capacity = 0;
  sct_unlock(&sct_registry_lock);
}

void sct_threads_forked(void) {
  if (sct_hot.thread) sct_hot.thread->growth = (struct sct_growth){0};
  if (sct_hot.thread == &main_thread || !sct_hot.thread) main_thread_id = getpid();
  SCT_EACH_THREAD (thread) {
    if (thread == sct_hot.thread) continue;
    /* Its thread-local storage is free memory now, and it may have been halfway through a stop. */
    thread->hot = NULL;
    thread->has_timed = thread->in_region = false;
    thread->stacks[0].top = thread->stacks[1].top = thread->open_range = thread->teams_timer = NULL;
    thread->ranges = NULL;
    for (int i = 0; i < sct_stable_count(&thread->slots); i++) {
      struct sct_slot *slot = sct_stable_at(&thread->slots, i, sizeof *slot);
      if (!sct_slot_is_running(slot)) continue;
      slot->sequence = slot->recursion = 0;
      slot->shadowed = NULL;
      slot->reentered = slot->outlived_parent = slot->marked = false;
    }
  }
}

void sct_threads_clear(void) {
  struct sct_thread *next = atomic_exchange(&sct_threads, NULL);
  for (struct sct_thread *thread; (thread = next);) {
    next = thread->next;
    if (thread->hot) sct_thread_detach(thread);
    sct_stable_free(&thread->slots);
    sct_map_free(&thread->slot_by_key);
    sct_arena_free(&thread->arena);
    free(thread->cache);
    if (thread != &main_thread) free(thread);
  }
  memset(&main_thread, 0, sizeof main_thread);
  main_thread_listed = false;
  plain_threads = 0;
}
