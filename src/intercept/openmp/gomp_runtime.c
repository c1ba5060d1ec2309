/* Finds the runtime to which the wrappers of libgomp forward. */
#include "base/loader_error.h"
#include "base/symbols.h"
#include "intercept/openmp/gomp.h"
#include "intercept/process/connection.h"
#include "intercept/process/scope.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

_Thread_local const struct sct_gomp *sct_gomp_current SCT_TLS_MODEL;

/* The code from `start` to `end` uses `runtime`. The list only grows. A plugin may be unloaded and
 * another take its place, so a binding that is not for all code holds only while the loader's count
 * of changes stays the same. */
struct binding {
  uintptr_t start, end;
  _Atomic unsigned long long loader_changes;
  struct binding *next;
  struct sct_gomp runtime;
};
static _Atomic(struct binding *) bindings;

/* A library of stubs has only some of the functions. Returns one that the caller would reach. */
static void *any_entry(struct sct_object caller, bool anywhere) {
  static const char *const names[] = {
#define SCT_GOMP_ENTRY(result, name, ...) #name,
      SCT_GOMP_ENTRIES
#undef SCT_GOMP_ENTRY
  };
  void *found = NULL;
  for (size_t i = 0; !found && i < sizeof names / sizeof *names; i++)
    found = anywhere ? sct_scope_any_definition(names[i]) : sct_scope_definition(caller, names[i]);
  return found;
}

/* The object in whose scope the functions for `caller` are to be looked up. */
static struct sct_object scope_for(struct sct_object caller) {
  if (any_entry(caller, false)) return caller;
  /* After a tail call, the return address is in some other library. */
  struct binding *latest = bindings;
  if (latest && latest->runtime.queries.level)
    return sct_object_at((void *)latest->runtime.queries.level);
  void *loaded = any_entry(caller, true);
  if (loaded) return sct_object_at(loaded);
  /* We define all that the program uses of libgomp, so --as-needed has dropped it. */
  dlopen("libgomp.so.1", RTLD_LAZY | RTLD_GLOBAL);
  return caller;
}

static void resolve(struct sct_gomp *runtime, struct sct_object scope) {
  memset(runtime, 0, sizeof *runtime); /* its padding is compared too */
#define RESOLVE(member, name)                                                                      \
  runtime->member = (__typeof__(runtime->member))sct_scope_definition(scope, name);
#define SCT_GOMP_ENTRY(result, name, ...) RESOLVE(name, #name)
  SCT_GOMP_ENTRIES
  RESOLVE(queries.level, "omp_get_level")
  RESOLVE(queries.thread_number, "omp_get_thread_num")
  RESOLVE(queries.ancestor_number, "omp_get_ancestor_thread_num")
  RESOLVE(queries.max_threads, "omp_get_max_threads")
  RESOLVE(team_size, "omp_get_num_threads")
  struct sct_object home = sct_object_at((void *)runtime->GOMP_parallel);
  bool whole = runtime->queries.thread_number && runtime->queries.ancestor_number &&
               runtime->queries.max_threads && runtime->team_size &&
               sct_object_holds(home, (void *)runtime->queries.level);
  if (whole)
    sct_scope_keep_loaded(home); /* libsct goes on asking it */
  else
    runtime->queries.level = NULL;
  /* Stubs get their calls untouched, as a runtime does that reports them itself. */
  runtime->has_ompt = !whole || sct_object_defines(home, "__kmpc_fork_call");
}

static void announce(const struct binding *binding) {
  const struct sct_openmp_queries *queries = &binding->runtime.queries;
  if (!sct_core || !queries->level) return;
  const struct binding *earlier = binding->next;
  while (earlier && !earlier->runtime.queries.level) earlier = earlier->next;
  if (!earlier)
    sct_core->threads.use_openmp(queries);
  else if (earlier->runtime.queries.level != queries->level)
    sct_core->program.unobserved("the program uses several OpenMP runtimes; preload one of them");
}

static const struct sct_gomp *add(const struct binding *found) {
  for (struct binding *known = bindings; known; known = known->next) {
    /* NOLINTNEXTLINE(*-suspicious-memory-comparison,cert-*): resolve() clears the padding. */
    if (memcmp(&known->runtime, &found->runtime, sizeof found->runtime) != 0 ||
        known->start != found->start || known->end != found->end)
      continue;
    known->loader_changes = found->loader_changes;
    return &known->runtime;
  }
  /* The first binding, which is all that most programs need, cannot fail for want of memory. */
  static struct binding first;
  static atomic_flag first_taken = ATOMIC_FLAG_INIT;
  struct binding *binding =
      atomic_flag_test_and_set(&first_taken) ? malloc(sizeof *binding) : &first;
  if (!binding) return &first.runtime;
  memcpy(binding, found, sizeof *binding);
  binding->next = bindings;
  while (!atomic_compare_exchange_weak(&bindings, &binding->next, binding)) continue;
  announce(binding);
  return &binding->runtime;
}

static __attribute__((noinline)) const struct sct_gomp *bind(const void *code) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  struct sct_object caller = sct_object_at(code);
  struct binding found = {.loader_changes = sct_loader_changes()};
  struct sct_object scope = scope_for(caller);
  resolve(&found.runtime, scope);
  bool for_all = found.runtime.queries.level &&
                 sct_scope_serves_all(scope, "GOMP_parallel", (void *)found.runtime.GOMP_parallel);
  found.start = for_all ? 0 : caller.path ? caller.start : (uintptr_t)code;
  found.end = for_all ? UINTPTR_MAX : caller.path ? caller.end : (uintptr_t)code + 1;
  return add(&found);
}

const struct sct_gomp *sct_gomp_for(const void *code) {
  for (const struct binding *binding = bindings; binding; binding = binding->next)
    if ((uintptr_t)code >= binding->start && (uintptr_t)code < binding->end &&
        (binding->end == UINTPTR_MAX || binding->loader_changes == sct_loader_changes()))
      return &binding->runtime;
  return bind(code);
}
