/* Libraries through which a model marks its routines, and which have no interface for tools. Each
 * has a file here that wraps its calls with SCT_MARK, and describes it with SCT_MARKS. */
#ifndef SCT_INTERCEPT_MARKS_MARKS_H
#define SCT_INTERCEPT_MARKS_MARKS_H

#include "base/blanks.h"
#include "intercept/process/scope.h"

#include <string.h>

struct sct_marks {
  const char *prefixes[4]; /* of the wrapped names, and then NULL */
  const char *witness;     /* a function that the library has, and a namesake or a stub has not */
  /* If the library is loaded: why the report lacks its regions, or NULL. May be NULL. */
  const char *(*explain)(void);
};

/* The linker gathers all that are described. */
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names. */
extern const struct sct_marks *const __start_sct_marks[] SCT_HIDDEN,
    *const __stop_sct_marks[] SCT_HIDDEN;
/* NOLINTEND(bugprone-reserved-identifier) */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a declarator. */
#define SCT_EACH_MARKS(marks)                                                                      \
  for (const struct sct_marks *const *marks = __start_sct_marks; marks < __stop_sct_marks; marks++)
/* NOLINTEND(bugprone-macro-parentheses) */

#define SCT_MARKS(...)                                                                             \
  static const struct sct_marks marks_ = {__VA_ARGS__};                                            \
  __attribute__((used, section("sct_marks"))) static const struct sct_marks *const listed_ = &marks_

sct_gate_chooser sct_marks_choose;
#define SCT_MARK(type, name, parameters) SCT_GATE(sct_marks_choose, type, name, parameters)

/* Before the report. */
void sct_marks_explain(void);

/* Older compilers pass the length of a Fortran text as an int, and leave the rest of the word. */
static inline size_t sct_fortran_length(size_t hidden) {
  return (int)hidden > 0 ? (unsigned)hidden : 0;
}

static inline void sct_mark(bool enters, const char *name, size_t length) {
  const struct sct_hooks *core = atomic_load_explicit(&sct_core, memory_order_acquire);
  if (!core || !name) return;
  if (length && (*name == ' ' || name[length - 1] == ' ')) name = sct_without_blanks(name, &length);
  (enters ? core->ranges.enter : core->ranges.leave)(name, length);
}

#endif
