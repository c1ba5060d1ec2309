/* Names from Fortran, which are padded with blanks. */
#ifndef SCT_BASE_BLANKS_H
#define SCT_BASE_BLANKS_H

#include <string.h>

/* Takes the blanks off both ends. A variable is often far longer than the name in it. */
static inline const char *sct_without_blanks(const char *name, size_t *length) {
  size_t end = *length;
  while (end >= 8 && memcmp(name + end - 8, "        ", 8) == 0) end -= 8;
  while (end && name[end - 1] == ' ') end--;
  while (end && *name == ' ') name++, end--;
  *length = end;
  return name;
}

#endif
