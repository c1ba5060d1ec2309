#include "sources/code.h"

#include "base/machine.h"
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
  object->path = sct_copy(
      (*info->path ? realpath(info->path, path) : sct_executable(path)) ? path : info->path);
}

/* .eh_frame_hdr, in the one encoding that linkers write. */
static void copy_functions(struct sct_loaded_object *object, const struct sct_object *info) {
  enum { VERSION = 1, UNSIGNED_4 = 0x03, SIGNED_4 = 0x0b, FROM_TABLE = 0x30 };
  for (const ElfW(Phdr) *segment = info->segments; segment < info->segments + info->segment_count;
       segment++) {
    const struct {
      unsigned char version, frames_encoding, count_encoding, table_encoding;
      int32_t frames;
      uint32_t count;
      int32_t entries[][2];
    } *table = (const void *)(info->bias + segment->p_vaddr);
    if (segment->p_type != PT_GNU_EH_FRAME || segment->p_memsz < sizeof *table ||
        table->version != VERSION || (table->frames_encoding & 0x0f) != SIGNED_4 ||
        table->count_encoding != UNSIGNED_4 || table->table_encoding != (FROM_TABLE | SIGNED_4))
      continue;
    uint32_t *starts = SCT_EXTEND(object->functions, table->count);
    for (uint32_t i = 0; i < table->count; i++)
      starts[i] = (uint32_t)((int64_t)segment->p_vaddr + table->entries[i][0]);
  }
}
/* NOLINTEND(performance-no-int-to-ptr) */

/* The loader holds a lock during a visit, so running out of memory must not leave it by a jump. */
struct visit {
  const struct sct_object *info;
  sct_loaded_objects *objects;
  struct sct_loaded_object *object;
  void (*step)(void *visit);
};

static void add_object(void *argument) {
  const struct visit *visit = argument;
  describe(SCT_PUSH(*visit->objects), visit->info);
}

static void add_functions(void *argument) {
  const struct visit *visit = argument;
  if (visit->info->bias == visit->object->bias && !visit->object->functions.count)
    copy_functions(visit->object, visit->info);
}

static bool visit_object(struct sct_object info, void *argument) {
  struct visit *visit = argument;
  visit->info = &info;
  return !sct_try(visit->step, visit);
}

void sct_list_loaded_objects(sct_loaded_objects *objects) {
  sct_any_object(visit_object, &(struct visit){.objects = objects, .step = add_object});
}

static void follow_object(void *argument) {
  const struct visit *visit = argument;
  uint64_t identity = visit->info->bias;
  for (const char *letter = visit->info->path; *letter; letter++)
    identity = 31 * identity + (unsigned char)*letter;
  SCT_EACH (object, *visit->objects) {
    if (object->identity != identity) continue;
    object->is_loaded = true;
    return;
  }
  struct sct_loaded_object *object = SCT_PUSH(*visit->objects);
  describe(object, visit->info);
  copy_functions(object, visit->info);
  object->has_functions = object->is_loaded = true;
  object->identity = identity;
}

static void free_object(struct sct_loaded_object *object) {
  free(object->path);
  free(object->functions.at);
}

void sct_follow_loaded_objects(sct_loaded_objects *objects,
                               void (*gone)(struct sct_loaded_object *object)) {
  SCT_EACH (object, *objects) object->is_loaded = false;
  if (sct_any_object(visit_object, &(struct visit){.objects = objects, .step = follow_object}))
    return;
  for (size_t i = objects->count; i-- > 0;) {
    if (objects->at[i].is_loaded) continue;
    if (objects->at[i].path) gone(&objects->at[i]);
    free_object(&objects->at[i]);
    objects->at[i] = objects->at[--objects->count];
  }
}

static bool has_name(struct sct_object object, void *name) {
  return strncmp(basename(object.path), name, strlen(name)) == 0;
}

bool sct_has_loaded(const char *name) { return sct_any_object(has_name, (void *)name); }

void sct_loaded_objects_free(sct_loaded_objects *objects) {
  SCT_EACH (object, *objects) free_object(object);
  free(objects->at);
  *objects = (sct_loaded_objects){0};
}

struct sct_loaded_object *sct_object_of(const sct_loaded_objects *objects, uintptr_t address) {
  SCT_EACH (object, *objects)
    if (object->path && address >= object->start && address < object->end) return object;
  return NULL;
}

uint64_t sct_function_start(struct sct_loaded_object *object, uint64_t offset) {
  if (!object->has_functions) {
    sct_any_object(visit_object, &(struct visit){.object = object, .step = add_functions});
    object->has_functions = true;
  }
  size_t at = 0, end = object->functions.count;
  while (at < end) {
    size_t middle = (at + end) / 2;
    if (object->functions.at[middle] <= offset)
      at = middle + 1;
    else
      end = middle;
  }
  return at ? object->functions.at[at - 1] : offset;
}
