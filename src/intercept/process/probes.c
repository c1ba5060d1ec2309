/* A program may ask whether it has MPI, OpenMP or another library that we wrap, by a weak
 * reference or with dlsym(). Where only our wrapper has the name, the answer must be no. */
#include "base/relocations.h"
#include "base/symbols.h"
#include "base/system_calls.h"
#include "intercept/marks/marks.h"
#include "intercept/process/scope.h"

#include <dlfcn.h>

/* A sanitizer calls dlsym() before it is ready for checked code, or for the C library's string
 * functions. */
SCT_UNSANITIZED static bool has_prefix_of(const char *name, const char *const *prefixes) {
  for (; *prefixes; prefixes++) {
    size_t same = 0;
    while ((*prefixes)[same] && (*prefixes)[same] == name[same]) same++;
    if (!(*prefixes)[same]) return true;
  }
  return false;
}

SCT_UNSANITIZED static bool is_optional(const char *name) {
  static const char *const runtimes[] = {"MPI",  "PMPI_",  "mpi_",      "mpix_", "GOMP_",
                                         "omp_", "shmem_", "start_pes", NULL};
  SCT_EACH_MARKS (marks)
    if (has_prefix_of(name, (*marks)->prefixes)) return true;
  return has_prefix_of(name, runtimes);
}

static struct sct_object own_object(void) { return sct_object_at((const void *)own_object); }

static void *unless_only_ours(const struct sct_import_place *import, void *ours) {
  bool only_ours = sct_is_weak_import(import) &&
                   sct_object_holds(*(struct sct_object *)ours, import->bound) &&
                   is_optional(import->name) && !sct_scope_any_definition(import->name);
  return only_ours ? NULL : import->bound;
}

static bool clear_in(struct sct_object object, void *ours) {
  if (object.start != ((struct sct_object *)ours)->start)
    sct_rebind_imports(object, unless_only_ours, ours);
  return false;
}

static atomic_bool constructed;

__attribute__((constructor)) static void clear_weak_references(void) {
  SCT_KEEP_ERRNO;
  struct sct_object ours = own_object();
  sct_any_object(clear_in, &ours);
  constructed = true;
}

/* dlsym() goes by its caller, so only a jump can pass it on. */
#if SCT_HAS_GATES

#ifdef __x86_64__
#define FIRST_GLIBC "GLIBC_2.2.5"
#else
#define FIRST_GLIBC "GLIBC_2.17"
#endif

/* Nothing tells us of a dlopen(), but the program next asks for the plugin's functions. */
static void clear_in_plugin(const struct link_map *plugin) {
  enum { REMEMBERED = 8 };
  static _Thread_local struct {
    unsigned long long changes;
    unsigned count;
    const struct link_map *plugins[REMEMBERED];
  } cleared SCT_TLS_MODEL;
  unsigned long long changes = sct_loader_changes();
  if (changes != cleared.changes) cleared.count = 0;
  cleared.changes = changes;
  for (unsigned i = 0; i < cleared.count && i < REMEMBERED; i++)
    if (cleared.plugins[i] == plugin) return;
  cleared.plugins[cleared.count++ % REMEMBERED] = plugin;
  SCT_KEEP_ERRNO;
  struct sct_object ours = own_object();
  sct_first_reached(sct_object_at(plugin->l_ld), clear_in, &ours);
}

static bool would_find_only_ours(void *handle, const char *name, const void *caller) {
  SCT_KEEP_ERRNO;
  struct sct_object ours = own_object(), from = sct_object_at(caller);
  if (from.start == ours.start || !sct_object_defines(ours, name)) return false;
  if (handle != RTLD_DEFAULT && handle != RTLD_NEXT) {
    if (handle != dlopen(NULL, RTLD_LAZY)) return false;
    /* The program's handle does not reach into a plugin's own libraries. */
    from = (struct sct_object){0};
  }
  return (handle == RTLD_NEXT || sct_object_holds(ours, dlsym(RTLD_DEFAULT, name))) &&
         !sct_scope_definition(from, name);
}

SCT_UNSANITIZED static void *choose(struct sct_gate *gate, const void *caller,
                                    void *const *arguments) {
  if (!gate->next) {
    /* The C library's leads to the next one, which may be another tool's. */
    __typeof__(dlsym) *libcs = (__typeof__(dlsym) *)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    gate->next = libcs(RTLD_NEXT, "dlsym");
  }
  if (constructed && arguments[0] != RTLD_DEFAULT && arguments[0] != RTLD_NEXT)
    clear_in_plugin(arguments[0]);
  bool hide = is_optional(arguments[1]) && would_find_only_ours(arguments[0], arguments[1], caller);
  return hide ? gate->wrapper : gate->next;
}

/* Fails, and leaves the message for dlerror(). A tail call would search from the program on. */
SCT_GATE(choose, void *, dlsym, (void *handle, const char *name)) {
  (void)handle;
  void *volatile nothing = SCT_NEXT(dlsym)(RTLD_NEXT, name);
  return nothing;
}

#endif
