/* The executable and the shared libraries that are loaded in this process. */
#ifndef SCT_INTERCEPT_PROCESS_OBJECTS_H
#define SCT_INTERCEPT_PROCESS_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stdint.h>

struct sct_object {
  const char *path; /* "" for the executable, NULL for none */
  uintptr_t start, end, bias;
  const ElfW(Phdr) * segments;
  int segment_count;
};

/* Tries the objects in the order of loading, until one passes. None is unloaded meanwhile. `test`
 * may call this again, but not dlopen() or dlsym(). */
bool sct_any_object(bool (*test)(struct sct_object object, void *data), void *data);

/* Unlike dladdr(), this does not wait for a dlopen() that another thread is in. */
struct sct_object sct_object_at(const void *address);

static inline bool sct_object_holds(struct sct_object object, const void *address) {
  return (uintptr_t)address >= object.start && (uintptr_t)address < object.end;
}

/* Whether `text` is among the object's constants. */
bool sct_object_mentions(struct sct_object object, const char *text);

/* The address of `symbol` in the loaded library `path` or in one that it needs, or NULL. The
 * library then stays loaded. */
void *sct_object_symbol(const char *path, const char *symbol);

#endif
