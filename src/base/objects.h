/* The executable and the shared libraries that are loaded in this process. */
#ifndef SCT_BASE_OBJECTS_H
#define SCT_BASE_OBJECTS_H

#include <link.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct sct_object {
  const char *path; /* "" for the executable, NULL for none */
  uintptr_t start, end, bias;
  const ElfW(Phdr) * segments;
  int segment_count;
};

typedef bool sct_object_test(struct sct_object object, void *data);

/* Tries the objects in the order of loading, and gives the first that passes, or none. None is
 * unloaded meanwhile. `test` may call this again, but not dlopen() or dlsym(). */
struct sct_object sct_first_object(sct_object_test *test, const void *data);

static inline bool sct_any_object(sct_object_test *test, const void *data) {
  return sct_first_object(test, data).path != NULL;
}

struct sct_object sct_executable_object(void);

/* Unlike dladdr(), this does not wait for a dlopen() that another thread is in. */
struct sct_object sct_object_at(const void *address);

static inline bool sct_object_holds(struct sct_object object, const void *address) {
  return (uintptr_t)address >= object.start && (uintptr_t)address < object.end;
}

/* The first place of `text` among the object's constants that is not before `from`, or NULL. */
const char *sct_object_find_text(struct sct_object object, const char *text, const char *from);

static inline bool sct_object_mentions(struct sct_object object, const char *text) {
  return sct_object_find_text(object, text, NULL) != NULL;
}

/* The same among its initialised variables. */
bool sct_object_has_in_data(struct sct_object object, const char *text);

/* Keeps the loaded library `path` from being unloaded. */
void sct_object_pin(const char *path);

/* A number that grows whenever an object is loaded or unloaded. */
unsigned long long sct_loader_changes(void);

#endif
