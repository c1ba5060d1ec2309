#include "intercept/annotations/texts.h"

#include "intercept/process/errno_kept.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PLACES = 4 * SCT_MAX_RANGES, MOST_PROBES = 64 };

const char *sct_text_kept(const char *text) {
  static char *_Atomic places[PLACES];
  SCT_KEEP_ERRNO;
  if (!text) return NULL;
  uint32_t hash = 2166136261U; /* FNV-1a */
  for (int i = 0; i < SCT_RANGE_NAME_BYTES && text[i]; i++)
    hash = (hash ^ (unsigned char)text[i]) * 16777619U;
  for (uint32_t probe = 0; probe < MOST_PROBES; probe++) {
    char *_Atomic *place = &places[(hash + probe) % PLACES];
    char *kept = *place;
    if (!kept) {
      /* One byte more than a name, which shows whether the cut splits a character. */
      char *copy = strndup(text, SCT_RANGE_NAME_BYTES + 1);
      if (!copy) break;
      if (atomic_compare_exchange_strong(place, &kept, copy)) return copy;
      free(copy);
    }
    if (strncmp(kept, text, SCT_RANGE_NAME_BYTES) == 0) return kept;
  }
  return SCT_OTHER_RANGES;
}

const char *sct_text_narrowed(struct sct_utf8 *buffer, const wchar_t *wide) {
  static const unsigned char lead[] = {0, 0xc0, 0xe0, 0xf0};
  char *at = buffer->text;
  for (; wide && *wide; wide++) {
    uint32_t code = (uint32_t)*wide;
    if (code > 0x10ffff || (code >= 0xd800 && code < 0xe000)) code = 0xfffd;
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    if (at - buffer->text + more >= SCT_RANGE_NAME_BYTES) break;
    *at++ = (char)(lead[more] | code >> 6 * more);
    while (more--) *at++ = (char)(0x80 | (code >> 6 * more & 0x3f));
  }
  *at = '\0';
  return buffer->text;
}
