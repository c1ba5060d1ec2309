/* The part of struct sct_hooks for ranges: regions that the program marks for another tool. They
 * become timers that take no handle, and do not come between the program's own.
 *
 * Timers nest, and ranges need not. When one ends before those that began inside it, these go on
 * as a new call outside it, so that each keeps its whole time. An end without a beginning is
 * ignored. A name need not be terminated, and is not kept. */
#ifndef SCT_HOOKS_RANGES_H
#define SCT_HOOKS_RANGES_H

#include <stddef.h>

/* The last range that there is room for has this name, and stands for all later ones. */
#define SCT_OTHER_RANGES "(other ranges)"
enum { SCT_MAX_RANGES = 16384, SCT_RANGE_NAME_BYTES = 1024 };

struct sct_range_hooks {
  /* For routines, which name themselves at both ends. Each call of a recursion is counted. */
  void (*enter)(const char *name, size_t length);
  void (*leave)(const char *name, size_t length);
  /* Any address names a `stack`. A pop ends the latest push onto it by the calling thread. */
  void (*push)(const void *stack, const char *name, size_t length);
  void (*pop)(const void *stack);
  /* For ranges that are ended by number, maybe by another thread. -1 if memory ran out. */
  int (*number_of)(const char *name, size_t length);
  void (*start)(int range);
  void (*stop)(int range);
};

#endif
