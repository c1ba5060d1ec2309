/* sct_timer, for C and for Fortran. Measure any change to this file with `make bench`.
 *
 * Hashing a name costs more than a start and a stop. So the name's address picks a guess from a
 * cache, and comparing the text confirms it. The address alone proves nothing, since a buffer may
 * be reused and a library unloaded. A guess is one word, so threads and signal handlers share the
 * cache without a lock. */
#include "sct.h"

#include "api/fortran.h"
#include "base/blanks.h"
#include "base/guard.h"
#include "base/likely.h"
#include "base/map.h"
#include "core/timers/registry.h"
#include "session/hooks.h"
#include "session/session.h"

#include <string.h>

static inline size_t cache_index(const char *name) {
  return (uint64_t)(uintptr_t)name * SCT_GOLDEN_RATIO >> (64 - SCT_NAME_CACHE_BITS);
}

static inline const struct sct_timer_entry *live_guess(size_t index) {
  const struct sct_timer_entry *guess = SCT_ACQUIRE(sct_name_cache[index]);
  return guess && !SCT_LOAD(guess->deleted) ? guess : NULL;
}

static int find_or_create(const char *name) {
  int timer = sct_registry_find_timer(name);
  if (timer >= 0) return timer;
  SCT_GUARD;
  /* An SCT_SCOPE in a destructor is no reason to start again. */
  if (!sct_checked_life("sct_timer")) return -1;
  return sct_session_begin() ? sct_registry_add_timer(name, true) : 0;
}

/* A name whose place is taken uses the one beside it. Otherwise two names could evict each other
 * on every call, and all threads would fight for that cache line. */
__attribute__((noinline)) static int after_wrong_guess(const char *name, size_t index) {
  if (sct_registry.life == SCT_DISABLED) return 0;
  if (!name) return find_or_create(name);
  const struct sct_timer_entry *second = live_guess(index ^ 1);
  if (second && strcmp(second->name, name) == 0) return second->handle;
  int timer = sct_registry_find_timer(name);
  if (timer < 0) return find_or_create(name);
  SCT_RELEASE(sct_name_cache[live_guess(index) ? index ^ 1 : index], sct_timer_entry(timer));
  return timer;
}

__attribute__((aligned(64))) int sct_timer(const char *name) {
  size_t index = cache_index(name);
  const struct sct_timer_entry *guess = live_guess(index);
  if (SCT_LIKELY(guess && name && strcmp(guess->name, name) == 0)) return guess->handle;
  return after_wrong_guess(name, index);
}

/* Apart, so that only a wrong guess needs the stack for a copy. */
__attribute__((noinline)) static int after_wrong_fortran_guess(const char *name, size_t length,
                                                               size_t index) {
  /* One byte too many is enough for the warning about a long name. */
  char text[SCT_MAX_NAME_BYTES + 2];
  if (length >= sizeof text) length = sizeof text - 1;
  memcpy(text, name, length);
  text[length] = '\0';
  return after_wrong_guess(text, index);
}

int sct_timer_fortran(const char *name, size_t length) {
  name = sct_without_blanks(name, &length);
  size_t index = cache_index(name);
  const struct sct_timer_entry *guess = live_guess(index);
  if (guess && (size_t)guess->name_length == length && memcmp(guess->name, name, length) == 0)
    return guess->handle;
  return after_wrong_fortran_guess(name, length, index);
}

/* As in timers.c, which a static link leaves out of a program that has only SCT_SCOPE. */
__attribute__((constructor)) static void on_load(void) { sct_hooks_offer(sct_hooks()); }
