#include "base/memory.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

static _Thread_local jmp_buf *innermost_try;

bool sct_try(void (*step)(void *), void *argument) {
  jmp_buf here, *outer = innermost_try;
  if (setjmp(here)) {
    innermost_try = outer;
    return false;
  }
  innermost_try = &here;
  step(argument);
  innermost_try = outer;
  return true;
}

static void *checked(void *memory) {
  if (memory) return memory;
  if (innermost_try) longjmp(*innermost_try, 1);
  fputs("sct: out of memory\n", stderr);
  exit(2);
}

void *sct_alloc(size_t count, size_t size) { return checked(calloc(count ? count : 1, size)); }

char *sct_copy(const char *text) { return checked(strdup(text)); }

char *sct_format_list(const char *format, va_list arguments) {
  char *text;
  return checked(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *sct_format(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *text = sct_format_list(format, arguments);
  va_end(arguments);
  return text;
}

void sct_append(char **text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *more = sct_format_list(format, arguments), *longer = sct_format("%s%s", *text, more);
  va_end(arguments);
  free(more);
  free(*text);
  *text = longer;
}

void *sct_array_extend(void *at, size_t *count, size_t *room, size_t more, size_t size) {
  char *elements;
  memcpy(&elements, at, sizeof elements);
  if (!elements || more > *room - *count) {
    size_t wanted = *count + (more > *count ? more : *count) + !more;
    elements = checked(wanted > SIZE_MAX / 2 / size ? NULL : realloc(elements, wanted * size));
    memcpy(at, &elements, sizeof elements);
    *room = wanted;
  }
  void *added = memset(elements + *count * size, 0, more * size);
  *count += more;
  return added;
}

void sct_array_sort(void *at, size_t count, size_t size,
                    int (*compare)(const void *, const void *)) {
  if (count > 1) qsort(at, count, size, compare);
}

static int order_numbers(const void *left, const void *right) {
  return SCT_ORDER(*(const double *)left, *(const double *)right);
}

double sct_median(double *numbers, size_t count) {
  qsort(numbers, count, sizeof *numbers, order_numbers);
  return numbers[count / 2];
}
