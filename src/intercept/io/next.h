/* How a function of the C library is wrapped, and how its next definition is found. */
#ifndef SCT_INTERCEPT_IO_NEXT_H
#define SCT_INTERCEPT_IO_NEXT_H

#include "intercept/process/gate.h"

/* Whether another tool stands between a wrapper and the C library. */
extern atomic_bool sct_io_has_layer SCT_HIDDEN;

sct_gate_chooser sct_io_choose SCT_HIDDEN;

/* For a variadic function, whose wrapper calls that of `list_form`. */
void *sct_io_choose_by_list(struct sct_gate *gate, const void *caller,
                            struct sct_gate *list_form) SCT_HIDDEN;

/* The head of a wrapper. dlsym() is not safe in a signal handler, so a constructor has the choice
 * made, unless another library's has called the function before. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration. */
#define SCT_WRAP_WITH(chooser, type, name, parameters)                                             \
  extern struct sct_gate sct_gate_##name SCT_HIDDEN;                                               \
  __attribute__((constructor)) static void find_##name(void) {                                     \
    chooser(&sct_gate_##name, NULL, NULL);                                                         \
  }                                                                                                \
  SCT_GATE(chooser, type, name, parameters)
#define SCT_WRAP(type, name, parameters) SCT_WRAP_WITH(sct_io_choose, type, name, parameters)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
