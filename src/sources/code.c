#include "sources/code.h"

#include "base/machine.h"
#include "base/map.h"
#include "base/objects.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

static void read_build_id(struct sct_loaded_object *object, const char *notes,
                          const ElfW(Phdr) * segment) {
  size_t align = segment->p_align == 8 ? 8 : 4;
  for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= segment->p_memsz;) {
    const ElfW(Nhdr) *note = (const void *)(notes + at);
    size_t id = (at + sizeof *note + note->n_namesz + align - 1) / align * align;
    at = (id + note->n_descsz + align - 1) / align * align;
    if (note->n_type != NT_GNU_BUILD_ID || note->n_namesz != sizeof "GNU" ||
        id + note->n_descsz > segment->p_memsz)
      continue;
    for (size_t i = 0; i < note->n_descsz && 2 * i + 2 < sizeof object->build_id; i++)
      snprintf(object->build_id + 2 * i, 3, "%02x", (unsigned char)notes[id + i]);
  }
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the loader gives addresses as numbers. */
static void describe(struct sct_loaded_object *object, const struct sct_object *info) {
  *object = (struct sct_loaded_object){.bias = info->bias, .start = info->start, .end = info->end};
  for (const ElfW(Phdr) *segment = info->segments; segment < info->segments + info->segment_count;
       segment++)
    if (segment->p_type == PT_NOTE)
      read_build_id(object, (const char *)(info->bias + segment->p_vaddr), segment);
  char path[PATH_MAX];
  /* A relative path is of the folder that the program was in at the time. */
  object->is_resolved = *info->path != '/';
  bool found = object->is_resolved &&
               (*info->path ? sct_mapped_file(info->start, path) : sct_executable(path));
  object->path = sct_copy(found ? path : info->path);
}

/* NOLINTEND(performance-no-int-to-ptr) */

struct visit {
  const struct sct_object *info;
  sct_loaded_objects *objects;
};

static void follow_object(void *argument) {
  const struct visit *visit = argument;
  uint64_t identity = sct_hash_pair(visit->info->bias, sct_hash_text(visit->info->path));
  SCT_EACH (object, *visit->objects) {
    if (object->identity != identity) continue;
    object->is_loaded = true;
    return;
  }
  struct sct_loaded_object *object = SCT_PUSH(*visit->objects);
  describe(object, visit->info);
  object->is_loaded = true;
  object->identity = identity;
}

/* The loader holds a lock during a visit, so running out of memory must not leave it by a jump. */
static bool fails_to_follow(struct sct_object info, void *objects) {
  return !sct_try(follow_object, &(struct visit){&info, objects});
}

void sct_follow_loaded_objects(sct_loaded_objects *objects,
                               void (*gone)(struct sct_loaded_object *object)) {
  SCT_EACH (object, *objects) object->is_loaded = false;
  if (sct_any_object(fails_to_follow, objects)) return;
  for (size_t i = objects->count; i-- > 0;) {
    if (objects->at[i].is_loaded) continue;
    if (objects->at[i].path) gone(&objects->at[i]);
    free(objects->at[i].path);
    objects->at[i] = objects->at[--objects->count];
  }
}

void sct_list_loaded_objects(sct_loaded_objects *objects) {
  sct_any_object(fails_to_follow, objects);
}

static bool has_name(struct sct_object object, void *name) {
  return strncmp(basename(object.path), name, strlen(name)) == 0;
}

bool sct_has_loaded(const char *name) { return sct_any_object(has_name, name); }

void sct_loaded_objects_free(sct_loaded_objects *objects) {
  SCT_EACH (object, *objects) free(object->path);
  free(objects->at);
  *objects = (sct_loaded_objects){0};
}

void sct_resolve_object(struct sct_loaded_object *object) {
  char *real = object->is_resolved ? NULL : realpath(object->path, NULL);
  object->is_resolved = true;
  if (!real) return;
  free(object->path);
  object->path = real;
}

struct sct_loaded_object *sct_object_of(sct_loaded_objects *objects, uintptr_t address) {
  SCT_EACH (object, *objects) {
    if (!object->path || address < object->start || address >= object->end) continue;
    sct_resolve_object(object);
    return object;
  }
  return NULL;
}
