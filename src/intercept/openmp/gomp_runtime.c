/* Finds the runtime to which the wrappers of libgomp forward. */
#include "intercept/openmp/gomp.h"
#include "intercept/process/errno_kept.h"
#include "intercept/process/objects.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>

/* Every runtime has this, and we do not wrap it. */
#define LANDMARK "omp_get_level"

_Thread_local const struct sct_gomp *sct_gomp_current SCT_TLS_MODEL;

/* The code from `start` to `end` uses `runtime`. The list only grows. */
struct binding {
  uintptr_t start, end;
  struct binding *next;
  struct sct_gomp runtime;
};
static _Atomic(struct binding *) bindings;

/* The path of the runtime for a caller that has none in the global scope. */
static const char *private_runtime(struct sct_object caller) {
  void *landmark = sct_object_symbol(caller.path, LANDMARK);
  if (landmark) return sct_object_at(landmark).path;
  /* After a tail call, the return address is in some other library. */
  struct binding *latest = bindings;
  if (latest) return sct_object_at((void *)latest->runtime.queries.level).path;
  /* A library of stubs is no reason to load a runtime. */
  if (dlsym(RTLD_NEXT, "omp_set_lock") || dlsym(RTLD_NEXT, "omp_set_lock_")) return NULL;
  /* We define all that the program uses of libgomp, so --as-needed has dropped it. */
  dlopen("libgomp.so.1", RTLD_LAZY | RTLD_GLOBAL);
  return "libgomp.so.1";
}

static void *entry(const char *path, const char *name) {
  void *address = sct_object_symbol(path, name);
  return address ? address : dlsym(RTLD_NEXT, name);
}

static void resolve(struct sct_gomp *runtime, const char *path) {
#define RESOLVE(member, name) runtime->member = (__typeof__(runtime->member))entry(path, name);
#define SCT_GOMP_ENTRY(result, name, ...) RESOLVE(name, #name)
  SCT_GOMP_ENTRIES
  RESOLVE(queries.level, "omp_get_level")
  RESOLVE(queries.thread_number, "omp_get_thread_num")
  RESOLVE(queries.ancestor_number, "omp_get_ancestor_thread_num")
  RESOLVE(queries.max_threads, "omp_get_max_threads")
  RESOLVE(team_size, "omp_get_num_threads")
  runtime->has_ompt =
      sct_object_symbol(sct_object_at((void *)runtime->GOMP_parallel).path, "__kmpc_fork_call");
}

static void announce(const struct binding *binding) {
  const struct sct_openmp_queries *queries = &binding->runtime.queries;
  if (!sct_core || !queries->level) return;
  if (!binding->next)
    sct_core->use_openmp(queries);
  else if (binding->next->runtime.queries.level != queries->level)
    sct_core->unobserved("the program uses several OpenMP runtimes; preload one of them");
}

static __attribute__((noinline)) const struct sct_gomp *bind(const void *code) {
  SCT_KEEP_ERRNO;
  /* The first binding, which is all that most programs need, cannot fail for want of memory. */
  static struct binding first;
  static atomic_flag first_taken = ATOMIC_FLAG_INIT;
  struct binding *binding =
      atomic_flag_test_and_set(&first_taken) ? malloc(sizeof *binding) : &first;
  if (!binding) return &first.runtime;
  struct sct_object caller = sct_object_at(code);
  bool global = dlsym(RTLD_NEXT, "GOMP_barrier") != NULL;
  resolve(&binding->runtime, global ? NULL : private_runtime(caller));
  binding->start = global ? 0 : caller.path ? caller.start : (uintptr_t)code;
  binding->end = global ? UINTPTR_MAX : caller.path ? caller.end : (uintptr_t)code + 1;
  binding->next = bindings;
  while (!atomic_compare_exchange_weak(&bindings, &binding->next, binding)) continue;
  announce(binding);
  return &binding->runtime;
}

const struct sct_gomp *sct_gomp_for(const void *code) {
  /* The oldest match holds: code keeps its runtime when another is loaded later. */
  const struct sct_gomp *found = NULL;
  for (const struct binding *binding = bindings; binding; binding = binding->next)
    if ((uintptr_t)code >= binding->start && (uintptr_t)code < binding->end)
      found = &binding->runtime;
  return found ? found : bind(code);
}
