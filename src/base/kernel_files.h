/* Reading /proc and /sys, whose files can be of any length. These functions take no lock and no
 * memory, and no wrapper takes them for the program's I/O. Those that open a file are for the work
 * of sct_with_private_descriptors. */
#ifndef SCT_BASE_KERNEL_FILES_H
#define SCT_BASE_KERNEL_FILES_H

#include <stdbool.h>
#include <stddef.h>

/* Calls `take` with each line, without its end, until that returns false. Of a line longer than
 * 4 kB it gets the start. `folder` is a descriptor as for openat. */
void sct_each_line(int folder, const char *path, bool (*take)(char *line, void *data), void *data);

/* Copies what follows `start` in the first line that begins so. False, and "", if none does. */
bool sct_find_line(int folder, const char *path, const char *start, char *rest, size_t size);

/* The `take` behind that, and its data. `rest` must start empty. */
struct sct_line_search {
  const char *start;
  char *rest;
  size_t size;
  bool found;
};
bool sct_take_wanted_line(char *line, void *data);

/* Calls `take` for each file of a folder whose name is a number, with the folder's descriptor. */
void sct_each_numbered_file(const char *path, void (*take)(int folder, long number, void *data),
                            void *data);

/* The threads of this process, or 0 if there is no /proc. It opens nothing. */
int sct_count_own_threads(void);

#endif
