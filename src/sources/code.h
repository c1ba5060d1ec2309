/* From an address in this process to a place that means the same on every rank. It reads only what
 * the loader has mapped, so it works on stripped programs. Not for signal handlers. */
#ifndef SCT_SOURCES_CODE_H
#define SCT_SOURCES_CODE_H

#include "base/memory.h"

#include <stdint.h>

struct sct_loaded_object {
  char *path;
  char build_id[2 * 32 + 1]; /* empty if it has none */
  uintptr_t bias, start, end;
  uint64_t identity; /* a hash of where and under which name the loader has it */
  bool is_loaded;    /* as of the last sct_follow_loaded_objects */
  bool is_resolved;  /* `path` has no symbolic links */
};
typedef SCT_ARRAY(struct sct_loaded_object) sct_loaded_objects;

/* Whether the name of a loaded library begins like this. It does not ask the file system. */
bool sct_has_loaded(const char *name);

/* Fills an empty list. */
void sct_list_loaded_objects(sct_loaded_objects *objects);
/* Brings a list up to date. An object that has been unloaded is first passed to `gone`, which may
 * take its `path`. Inside sct_try(). */
void sct_follow_loaded_objects(sct_loaded_objects *objects,
                               void (*gone)(struct sct_loaded_object *object));
void sct_loaded_objects_free(sct_loaded_objects *objects);
/* This asks the file system about every folder of the path, which thousands of ranks may share.
 * So it is left until an object is needed. */
void sct_resolve_object(struct sct_loaded_object *object);
/* It is resolved. NULL for code that was generated, or has been unloaded. */
struct sct_loaded_object *sct_object_of(sct_loaded_objects *objects, uintptr_t address);

#endif
