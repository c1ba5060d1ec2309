/* The texts that NVTX hands over: kept for good, or made of wide characters. */
#ifndef SCT_INTERCEPT_ANNOTATIONS_TEXTS_H
#define SCT_INTERCEPT_ANNOTATIONS_TEXTS_H

#include "hooks/annotations.h"

#include <stddef.h>

/* A lasting copy, the same for equal texts. SCT_OTHER_RANGES once there are too many. */
const char *sct_text_kept(const char *text);

struct sct_utf8 {
  char text[SCT_RANGE_NAME_BYTES + 1];
};

/* As much of `wide` as fits, whatever the program's locale. Returns buffer->text. */
const char *sct_text_narrowed(struct sct_utf8 *buffer, const wchar_t *wide);

#endif
