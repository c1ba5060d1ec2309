/* DR_HOOK, of ECMWF's library fiat. We come after it at both ends, so that a region holds
 * about as much of fiat's own cost as in fiat's profile. The handle is fiat's, which aborts on a
 * wrong one. */
#include "intercept/marks/marks.h"

#include <stdlib.h>

/* Whether the hooks of C are on. It is there only if fiat came with the program. */
SCT_EXPORT __attribute__((weak)) extern int drhook_lhook;

static atomic_bool has_marked;

static inline void mark(bool enters, const char *name, size_t length) {
  if (!atomic_load_explicit(&has_marked, memory_order_relaxed)) has_marked = true;
  sct_mark(enters, name, length);
}

/* Set when the way in from C reaches the two wrappers below, as it does in most builds of fiat. */
static _Thread_local bool has_passed SCT_TLS_MODEL;

#define FORTRAN_HOOK(function, enters)                                                             \
  SCT_MARK(void, function,                                                                         \
           (const char *name, const int *thread, double *handle, const char *file,                 \
            const int *size, size_t name_length, size_t file_length)) {                            \
    has_passed = true;                                                                             \
    SCT_NEXT(function)(name, thread, handle, file, size, name_length, file_length);                \
    mark(enters, name, sct_fortran_length(name_length));                                           \
  }

FORTRAN_HOOK(c_drhook_start_, true)
FORTRAN_HOOK(c_drhook_end_, false)

SCT_MARK(void, Dr_Hook,
         (const char *name, int leaves, double *handle, const char *file, int size, int name_length,
          int file_length)) {
  has_passed = false;
  SCT_NEXT(Dr_Hook)(name, leaves, handle, file, size, name_length, file_length);
  if (!has_passed && &drhook_lhook && drhook_lhook && (leaves == 0 || leaves == 1))
    mark(!leaves, name, name_length > 0 ? (size_t)name_length : strlen(name));
}

/* We never set the variable ourselves, as it changes what the program does. */
static const char *explain(void) {
  const char *setting = getenv("DR_HOOK");
  if (has_marked || (setting && strpbrk(setting, "1tT"))) return NULL;
  return "The program has DR_HOOK regions, which are off. To get them as timers, set DR_HOOK=1; "
         "DR_HOOK_TRAPFPE=0 keeps that from turning on floating-point traps.";
}

SCT_MARKS({"c_drhook_", "Dr_Hook"}, "c_drhook_init_", explain);
