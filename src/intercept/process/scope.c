#include "intercept/process/scope.h"

#include "base/loader_error.h"
#include "base/symbols.h"
#include "intercept/io/next.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <stdio.h>
#include <stdlib.h>

/* Where the calls from `start` to `end` go; NULL if that code has no definition in its scope. */
struct route {
  uintptr_t start, end;
  void *target;
  unsigned long long loader_changes; /* when this was found */
  struct route *older;
};

static bool holds_either(struct sct_object object, void *data) {
  const void **addresses = data;
  if (sct_object_holds(object, addresses[1])) addresses[0] = NULL;
  return !addresses[0] || sct_object_holds(object, addresses[0]);
}

static bool is_loaded_before(const void *one, const void *other) {
  const void *addresses[] = {one, other};
  sct_any_object(holds_either, addresses);
  return addresses[0] != NULL;
}

struct search {
  const char *name;
  bool past_ours;
  void *found;
};

static bool defines(struct sct_object object, void *data) {
  struct search *search = data;
  if (search->past_ours) search->found = sct_object_address(object, search->name);
  search->past_ours |= sct_object_holds(object, (const void *)defines);
  return search->found != NULL;
}

void *sct_scope_any_definition(const char *name) {
  struct search search = {.name = name};
  sct_any_object(defines, &search);
  return search.found;
}

static bool holds(struct sct_object object, void *address) {
  return sct_object_holds(object, address);
}

/* Whether the executable needs the library at `address`, or it was preloaded. */
static bool came_with_program(void *address) {
  return is_loaded_before(address, gnu_get_libc_version()) ||
         sct_first_reached(sct_executable_object(), holds, address).path;
}

bool sct_scope_serves_all(struct sct_object caller, const char *name, void *definition) {
  return definition == sct_scope_any_definition(name) &&
         (came_with_program(definition) ||
          (caller.path && definition != sct_object_reaches(caller, name)));
}

void *sct_scope_definition(struct sct_object caller, const char *name) {
  void *first = sct_scope_any_definition(name);
  if (!first || came_with_program(first)) return first;
  void *own = sct_object_reaches(caller, name);
  if (own == first) return own;
  /* Only the loader knows what else is in the global scope. It comes last, since it waits for any
   * dlopen(), in which a constructor may be waiting for this thread. */
  void *global = dlsym(RTLD_NEXT, name);
  if (global == first) return global;
  /* A tool that comes before us and calls its own name means the next definition. */
  if (!own || !is_loaded_before((const void *)defines, own)) return global;
  /* The loader searches the global scope first, but only what it held when the caller came. */
  return !global || is_loaded_before(own, global) ? own : global;
}

/* Addresses in the libraries that are to stay. To pin one takes the loader's lock, so that is put
 * off until the program unloads something. */
static const void *_Atomic kept_libraries[32];
enum { MOST_KEPT = sizeof kept_libraries / sizeof *kept_libraries };

void sct_scope_keep_loaded(struct sct_object library) {
  for (int i = 0; i < MOST_KEPT; i++) {
    const void *known = NULL;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers. */
    if (atomic_compare_exchange_strong(&kept_libraries[i], &known, (const void *)library.start) ||
        sct_object_holds(library, known))
      return;
  }
  sct_object_pin(library.path);
}

static void pin_kept_libraries(void) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  for (int i = 0; i < MOST_KEPT && kept_libraries[i]; i++)
    sct_object_pin(sct_object_at(kept_libraries[i]).path);
}

SCT_WRAP(int, dlclose, (void *library)) {
  pin_kept_libraries();
  return SCT_NEXT(dlclose)(library);
}

static void *last_resort(const char *name, const struct sct_optional_library *library) {
  void *definition = sct_scope_any_definition(name);
  if (definition) return definition;
  if (library->load) library->load(name);
  definition = sct_scope_any_definition(name);
  if (definition) return definition;
  fprintf(stderr,
          "sct: the program calls %s, but no library has it; link with -Wl,--no-as-needed\n", name);
  _Exit(127);
}

static __attribute__((noinline)) void *find_route(struct sct_gate *gate, const void *caller,
                                                  const struct sct_optional_library *library) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  struct sct_object from = sct_object_at(caller);
  struct route route = {from.start, from.end, NULL, sct_loader_changes(), NULL};
  if (!from.path) route.start = (uintptr_t)caller, route.end = route.start + 1;
  void *definition = route.target =
      caller ? sct_scope_definition(from, gate->name) : last_resort(gate->name, library);
  /* A wrapper has one next definition. */
  if (definition && (!library->is_meant || library->is_meant(gate->name, definition)) &&
      (!gate->next || gate->next == definition)) {
    sct_scope_keep_loaded(sct_object_at(definition));
    gate->next = definition;
    route.target = gate->wrapper;
    if (sct_scope_serves_all(from, gate->name, definition)) gate->target = gate->wrapper;
  }
  struct route *kept = malloc(sizeof *kept);
  if (!kept) return route.target;
  *kept = route;
  void *older = gate->kept;
  do kept->older = older;
  while (!atomic_compare_exchange_weak(&gate->kept, &older, kept));
  return route.target;
}

static void *route_from(struct sct_gate *gate, const void *caller,
                        const struct sct_optional_library *library) {
  const struct route *route = gate->kept;
  while (route && ((uintptr_t)caller < route->start || (uintptr_t)caller >= route->end))
    route = route->older;
  /* What is not ours to keep loaded may have been unloaded since. */
  if (route && (route->target == gate->wrapper || route->loader_changes == sct_loader_changes()))
    return route->target;
  return find_route(gate, caller, library);
}

void *sct_scope_choose(struct sct_gate *gate, const void *caller,
                       const struct sct_optional_library *library) {
  static _Thread_local const void *last_caller SCT_TLS_MODEL;
  void *target = route_from(gate, caller, library);
  if (target) last_caller = caller;
  /* After a tail call, the return address is in some other library. */
  if (!target && last_caller) target = route_from(gate, last_caller, library);
  return target ? target : route_from(gate, NULL, library);
}
