#include "profile/details.h"
#include "profile/owners.h"
#include "profile/profile.h"

#include <string.h>

/* Of the time of all details of a kind. */
static const double NOTABLE_SHARE = 0.1;

struct unnamed {
  const char *object;
  double time[SCT_DETAIL_KINDS];
};
typedef SCT_ARRAY(struct unnamed) unnamed_objects;

static struct unnamed *entry_of(unnamed_objects *objects, const char *object) {
  SCT_EACH (entry, *objects)
    if (entry->object == object) return entry;
  struct unnamed *entry = SCT_PUSH(*objects);
  entry->object = object;
  return entry;
}

char *sct_names_hint(const struct sct_profile *profile) {
  SCT_EACH (note, profile->notes)
    if (strncmp(note->text, SCT_UNNAMED_NOTE, strlen(SCT_UNNAMED_NOTE)) == 0) return NULL;
  unnamed_objects objects = {0};
  double whole[SCT_DETAIL_KINDS] = {0}, most = NOTABLE_SHARE;
  SCT_EACH (path, profile->paths)
    SCT_EACH (detail, path->details) {
      const struct sct_code *code = &detail->code;
      whole[detail->kind] += detail->time.all.sum;
      bool shown = detail->kind != SCT_FUNCTION || detail->calls >= SCT_LEAST_SAMPLES;
      /* What the kernel maps into a process has no path, and cannot be rebuilt. With stacks, a
       * library goes by the function that the program called. */
      if (shown && !code->name && code->object && *code->object == '/' &&
          (!path->frames.count || sct_owner_of_object(code->object) == SCT_OWN_CODE))
        entry_of(&objects, code->object)->time[detail->kind] += detail->time.all.sum;
    }
  const char *worst = NULL;
  SCT_EACH (entry, objects)
    for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) {
      if (entry->time[kind] <= most * whole[kind]) continue;
      most = entry->time[kind] / whole[kind];
      worst = entry->object;
    }
  free(objects.at);
  return worst
             ? sct_format("%s is stripped, so its code is shown by offset; for names, install its "
                          "debug symbols, or build it with -g and do not strip it.",
                          basename(worst))
             : NULL;
}
