/* Reads memory that may not be there, without ever faulting. A signal handler may call all of this,
 * and errno stays. */
#ifndef SCT_BASE_UNCERTAIN_MEMORY_H
#define SCT_BASE_UNCERTAIN_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No system has smaller pages. */
enum { SCT_LEAST_PAGE = 4096 };

/* Whether the page of `address` can be read at this moment. */
bool sct_is_readable(uintptr_t address);

/* False unless all of it could be read. At most SCT_LEAST_PAGE bytes. */
bool sct_copy_if_readable(void *to, uintptr_t from, size_t size);

/* Reads through a copy of the last block that was needed. All zeros is an empty one. */
enum { SCT_WINDOW_BYTES = 512 };
struct sct_read_window {
  uintptr_t start;
  unsigned char bytes[SCT_WINDOW_BYTES];
};

bool sct_window_read(struct sct_read_window *window, void *to, uintptr_t from, size_t size);

#endif
