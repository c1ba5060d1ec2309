/* Tells libsct of the program's own threads, whose work and events count for the rank. */
#include "base/loader_error.h"
#include "base/symbols.h"
#include "hooks/run_protocol.h"
#include "intercept/io/next.h"
#include "intercept/process/connection.h"
#include "intercept/process/program.h"
#include "intercept/process/wrapped.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef void *thread_body(void *argument);
typedef int thread_creator(pthread_t *, const pthread_attr_t *, thread_body *, void *);

struct start {
  void *body;
  void *argument;
  bool programs; /* as opposed to the MPI library's or a GPU driver's */
  bool works_with_caller;
};

/* More than glibc keeps in the cache of the thread that frees it. The saver of snapshots would
 * otherwise use the block again, and so come to need the lock of its creator's arena. */
enum { START_BYTES = 2048 };

static struct start begin_thread(void *argument) {
  struct start start = *(struct start *)argument;
  free(argument);
  if (!start.programs) {
    sct_call_depth = 1; /* which leaves out the threads that this one starts, too */
  } else if (sct_core) {
    SCT_KEEP_ERRNO;
    sct_core->threads.thread_begin(start.works_with_caller);
  }
  return start;
}

static void *run_thread(void *argument) {
  struct start start = begin_thread(argument);
  return ((thread_body *)start.body)(start.argument);
}

/* An OpenMP runtime's threads are counted in their parallel regions. Vendors give it many file
 * names, so it is known by its entry points. */
static bool is_runtime(struct sct_object object) {
  return *object.path && sct_object_defines(object, "omp_get_level") &&
         (sct_object_defines(object, "__kmpc_fork_call") ||
          sct_object_defines(object, "GOMP_parallel"));
}

static bool is_drivers(const void *body) {
  SCT_KEEP_ERRNO;
  const char *path = sct_object_at(body).path;
  return path && (strncmp(basename(path), "libcuda.", strlen("libcuda.")) == 0 ||
                  strncmp(basename(path), "libcupti", strlen("libcupti")) == 0);
}

/* OpenBLAS's pool spins for a tenth of a second after each call. The object may hold other code
 * too, but the body of these threads is in one source file with the function that starts them. */
static bool is_openblas(const void *body) {
  enum { SAME_FILE_BYTES = 16384 };
  SCT_KEEP_ERRNO;
  struct sct_object home = sct_object_at(body);
  const void *starter = home.path ? sct_object_address(home, "blas_thread_init") : NULL;
  return starter && imaxabs((intptr_t)body - (intptr_t)starter) < SAME_FILE_BYTES;
}

/* A libgomp inside the executable is called directly. It gives itself away by the start of
 * its messages. */
static void look_for_static_libgomp(struct sct_object executable) {
  static atomic_flag done = ATOMIC_FLAG_INIT;
  if (!atomic_flag_test_and_set(&done) && sct_object_mentions(executable, "\nlibgomp: "))
    sct_core->program.unobserved(
        "libgomp is linked statically; link the program with the shared one");
}

/* A sanitizer that comes before us, as Clang's do, passes a `body` of its own that sets the thread
 * up. Nothing may call the C library before that has run. */
static bool follows_sanitizer(void) {
  static atomic_int follows = -1;
  if (follows < 0) {
    /* The first pthread_create is in the same object as a sanitizer's runtime. */
    struct sct_object first = sct_object_at(dlsym(RTLD_DEFAULT, "pthread_create"));
    follows = sct_object_holds(first, dlsym(RTLD_DEFAULT, "__interceptor_pthread_create"));
  }
  return follows;
}

static bool needs_wrapping(const void *body) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  if (sct_run_role() == SCT_ROLE_HELPER || follows_sanitizer()) return false;
  if (sct_call_depth) return true;
  struct sct_object home = sct_object_at(body);
  if (home.path && (is_runtime(home) || sct_object_is(home, SCT_RUN_LIBRARY))) return false;
  sct_program_attach_early();
  if (sct_core && home.path && !*home.path) look_for_static_libgomp(home);
  return true;
}

/* What a thread that begins with begin_thread() is to get, or NULL if it is left alone. */
static struct start *prepare_start(void *body, void *argument) {
  struct start *start = needs_wrapping(body) ? malloc(START_BYTES) : NULL;
  if (start)
    *start =
        (struct start){body, argument, !sct_call_depth && !is_drivers(body), is_openblas(body)};
  return start;
}

static _Atomic(thread_creator *) next;

/* Early, as dlsym() waits for any dlopen(), in which a constructor may wait for the caller. */
__attribute__((constructor)) static void look_up_names(void) {
  SCT_KEEP_DLERROR;
  follows_sanitizer();
  next = (thread_creator *)dlsym(RTLD_NEXT, "pthread_create");
}

SCT_EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              thread_body *body, void *argument) {
  if (!next) look_up_names();
  struct start *start = prepare_start((void *)body, argument);
  if (!start) return next(thread, attributes, body, argument);
  int error = next(thread, attributes, run_thread, start);
  if (error) free(start);
  return error;
}

/* The C library's thrd_create does not pass pthread_create. A library's stand-in for it does. */
#if __GLIBC_PREREQ(2, 28)
#include <threads.h>

static int run_c11_thread(void *argument) {
  struct start start = begin_thread(argument);
  return ((thrd_start_t)start.body)(start.argument);
}

SCT_WRAP(int, thrd_create, (thrd_t * thread, thrd_start_t body, void *argument)) {
  struct start *start = prepare_start((void *)body, argument);
  if (!start) return SCT_NEXT(thrd_create)(thread, body, argument);
  int result = SCT_NEXT(thrd_create)(thread, run_c11_thread, start);
  if (result != thrd_success) free(start);
  return result;
}
#endif
