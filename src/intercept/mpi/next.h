/* Where a wrapper passes its call on to: the next definition of the same name in the loader's
 * order. That is another tool's wrapper if there is one, and otherwise MPI's own function. */
#ifndef SCT_INTERCEPT_MPI_NEXT_H
#define SCT_INTERCEPT_MPI_NEXT_H

#include <stdatomic.h>

/* Evaluates `search` only the first time. */
#define SCT_FOUND_ONCE(search)                                                                     \
  __extension__({                                                                                  \
    static void *_Atomic known;                                                                    \
    void *found = atomic_load_explicit(&known, memory_order_acquire);                              \
    if (!found) atomic_store(&known, found = (search));                                            \
    found;                                                                                         \
  })

/* Ends the process if there is none, as the loader would. */
void *sct_next_definition(const char *symbol) __attribute__((cold, returns_nonnull));

#endif
