/* Turns the places of call stacks into lines, and into the functions that are inlined there. */
#ifndef SCT_NAMING_INLINING_H
#define SCT_NAMING_INLINING_H

#include "profile/frames.h"

/* All zeros is an empty one. */
struct sct_inlining {
  SCT_ARRAY(struct sct_code) functions;
  struct sct_map by_place;
};

/* In place of a level: the function that is called there. Its offset is 0 if it is in another
 * object. */
enum { SCT_CALLED = -1 };

/* The function that is inlined at the hot offset of `place`, `level` deep, to be filled in. */
struct sct_code *sct_inlining_add(struct sct_inlining *inlining, const struct sct_code *place,
                                  int level);
void sct_inlining_free(struct sct_inlining *inlining);

/* `frames` are sorted, and named as far as they can be. Afterwards they hold no places. */
void sct_expand_places(sct_frames *frames, const struct sct_inlining *inlining);

#endif
