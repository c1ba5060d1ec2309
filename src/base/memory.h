/* Allocation for everything off the hot path.
 *
 * These functions never return NULL. When memory runs out they leave the innermost sct_try() of
 * the thread, so reports and analyses need no check at each call. With no sct_try() they end the
 * process, which only the sct command may allow. */
#ifndef SCT_BASE_MEMORY_H
#define SCT_BASE_MEMORY_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define SCT_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define SCT_LENGTH(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

/* False if memory ran out in `step`. Whatever only its stack frames pointed to is then lost, so
 * take locks and open files outside it. */
bool sct_try(void (*step)(void *), void *argument);

/* All these are released with free(). sct_alloc() zeroes. */
void *sct_alloc(size_t count, size_t size) __attribute__((returns_nonnull));
char *sct_copy(const char *text) __attribute__((returns_nonnull));
char *sct_format(const char *format, ...) SCT_PRINTF(1, 2) __attribute__((returns_nonnull));
char *sct_format_list(const char *format, va_list arguments) SCT_PRINTF(1, 0)
    __attribute__((returns_nonnull));

/* Lengthens `*text`, which is one of those. */
void sct_append(char **text, const char *format, ...) SCT_PRINTF(2, 3);

/* A growing array. All zeros is an empty one; free(array.at) releases it. */
#define SCT_ARRAY(type)                                                                            \
  struct {                                                                                         \
    type *at;                                                                                      \
    size_t count, room;                                                                            \
  }

/* Appends `more` zeroed elements and gives the first. Earlier elements may move. */
#define SCT_EXTEND(array, more)                                                                    \
  ((__typeof__((array).at))sct_array_extend((void *)&(array).at, &(array).count, &(array).room,    \
                                            (more), sizeof(__typeof__(*(array).at))))
#define SCT_PUSH(array) SCT_EXTEND(array, 1)

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a declarator. */
#define SCT_EACH(item, array)                                                                      \
  for (__typeof__(*(array).at) *item = (array).at; item && item < (array).at + (array).count;      \
       item++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define SCT_SORT(array, compare)                                                                   \
  sct_array_sort((array).at, (array).count, sizeof(__typeof__(*(array).at)), (compare))

/* -1, 0 or 1, for comparison functions. */
#define SCT_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts them upwards, and gives the middle one, or the upper of the two. */
double sct_median(double *numbers, size_t count);

void *sct_array_extend(void *at, size_t *count, size_t *room, size_t more, size_t size)
    __attribute__((returns_nonnull));
void sct_array_sort(void *at, size_t count, size_t size,
                    int (*compare)(const void *, const void *));

#endif
