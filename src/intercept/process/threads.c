/* Under sct run, has libsct count the events of the program's own threads. */
#include "intercept/process/errno_kept.h"
#include "intercept/process/objects.h"
#include "intercept/process/program.h"
#include "intercept/process/wrapped.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef void *thread_body(void *argument);
typedef int thread_creator(pthread_t *, const pthread_attr_t *, thread_body *, void *);

struct start {
  thread_body *body;
  void *argument;
  bool programs; /* as opposed to the MPI library's or a GPU driver's */
};

/* More than glibc keeps in the cache of the thread that frees it. The saver of snapshots would
 * otherwise use the block again, and so come to need the lock of its creator's arena. */
enum { START_BYTES = 2048 };

static void *run_thread(void *argument) {
  struct start start = *(struct start *)argument;
  free(argument);
  if (!start.programs) {
    sct_call_depth = 1; /* which leaves out the threads that this one starts, too */
  } else if (sct_core) {
    SCT_KEEP_ERRNO;
    sct_core->thread_begin();
  }
  return start.body(start.argument);
}

/* These threads are counted in their parallel regions, or are libsct's own. */
static bool is_runtime(const char *path) {
  static const char *const runtimes[] = {"libgomp", "libomp.", "libomp-", "libiomp5", "libsct."};
  for (size_t i = 0; i < sizeof runtimes / sizeof *runtimes; i++)
    if (strncmp(basename(path), runtimes[i], strlen(runtimes[i])) == 0) return true;
  return false;
}

static bool is_drivers(thread_body *body) {
  SCT_KEEP_ERRNO;
  const char *path = sct_object_at((const void *)body).path;
  return path && (strncmp(basename(path), "libcuda.", strlen("libcuda.")) == 0 ||
                  strncmp(basename(path), "libcupti", strlen("libcupti")) == 0);
}

/* A libgomp inside the executable is called directly. It gives itself away by the start of
 * its messages. */
static void look_for_static_libgomp(struct sct_object executable) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&done) && sct_object_mentions(executable, "\nlibgomp: "))
    sct_core->unobserved("libgomp is linked statically; link the program with the shared one");
}

/* A sanitizer that comes before us, as Clang's do, passes a `body` of its own that sets the thread
 * up. Nothing may call the C library before that has run. */
static bool follows_sanitizer(void) {
  static atomic_int follows = -1;
  if (follows < 0) {
    /* The first pthread_create is in the same object as a sanitizer's runtime. */
    struct sct_object first = sct_object_at(dlsym(RTLD_DEFAULT, "pthread_create"));
    follows = sct_object_holds(first, dlsym(RTLD_DEFAULT, "__interceptor_pthread_create"));
    dlerror();
  }
  return follows;
}

static bool needs_wrapping(thread_body *body) {
  SCT_KEEP_ERRNO;
  if (sct_wrapped_role() != SCT_ROLE_PROGRAM || follows_sanitizer()) return false;
  if (sct_call_depth) return true;
  struct sct_object home = sct_object_at((const void *)body);
  if (home.path && is_runtime(home.path)) return false;
  sct_program_attach_early();
  if (sct_core && home.path && !*home.path) look_for_static_libgomp(home);
  return true;
}

SCT_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              thread_body *body, void *argument) {
  static _Atomic(thread_creator *) next;
  if (!next) next = (thread_creator *)dlsym(RTLD_NEXT, "pthread_create");
  struct start *start = needs_wrapping(body) ? malloc(START_BYTES) : NULL;
  if (!start) return next(thread, attributes, body, argument);
  *start = (struct start){body, argument, !sct_call_depth && !is_drivers(body)};
  int error = next(thread, attributes, run_thread, start);
  if (error) free(start);
  return error;
}
