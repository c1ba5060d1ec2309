#include "base/loader_error.h"

#include "base/guard.h"
#include "base/symbols.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

/* From glibc 2.34 on, the record hangs on a thread-local variable, and before that on a key. A
 * wholly static program shows us neither. */
static _Atomic enum { NOT_SOUGHT, NOWHERE, IN_VARIABLE, UNDER_KEY } place;
static _Atomic ptrdiff_t distance_from_errno;
static _Atomic pthread_key_t key;

static bool find_variable(struct sct_object libc) {
  const ElfW(Sym) *record = sct_symbol_defined(libc, "__libc_dlerror_result");
  const ElfW(Sym) *number = sct_symbol_defined(libc, "errno");
  if (record && number) distance_from_errno = (ptrdiff_t)(record->st_value - number->st_value);
  return record && number;
}

/* The key is the one without whose value the loader knows of no error. */
static bool find_key(void) {
  for (pthread_key_t each = 0; each < PTHREAD_KEYS_MAX; each++) {
    if (each == 0 || pthread_getspecific(each)) (void)!dlsym(RTLD_DEFAULT, "no such symbol");
    void *value = pthread_getspecific(each);
    if (!value) continue;
    pthread_setspecific(each, NULL);
    bool found = !dlerror();
    pthread_setspecific(each, value);
    dlerror();
    if (!found) continue;
    key = each;
    return true;
  }
  return false;
}

/* As a constructor it comes before the program has an error to lose, or a signal handler. */
__attribute__((constructor)) static void find_place(void) {
  if (place != NOT_SOUGHT) return;
  struct sct_object libc = sct_object_named(LIBC_SO);
  if (!libc.path)
    place = NOWHERE;
  else if (find_variable(libc))
    place = IN_VARIABLE;
  else
    place = find_key() ? UNDER_KEY : NOWHERE;
}

static void *exchange(void *record) {
  void *before = NULL;
  if (place == IN_VARIABLE) {
    void **variable = (void **)((char *)&errno + distance_from_errno);
    before = *variable;
    *variable = record;
  } else if (place == UNDER_KEY) {
    before = pthread_getspecific(key);
    if (before != record) pthread_setspecific(key, record);
  }
  return before;
}

void *sct_loader_error_take(void) {
  find_place();
  return exchange(NULL);
}

void sct_loader_error_restore(void *const *record) {
  void *ours = exchange(NULL);
  if (ours) {
    SCT_KEEP_ERRNO;
    exchange(ours);
    /* The first call hands the text out and the second frees it. Under a key the record stays. */
    dlerror();
    dlerror();
    if (place == UNDER_KEY) free(exchange(NULL));
  }
  exchange(*record);
}
