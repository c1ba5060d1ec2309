/* Opening files behind the program's back. A program may count on open() returning the lowest free
 * descriptor, so libsct must not hold one, even briefly, while the program's threads run. */
#ifndef SCT_BASE_PRIVATE_DESCRIPTORS_H
#define SCT_BASE_PRIVATE_DESCRIPTORS_H

#include <stdbool.h>
#include <stddef.h>

/* Runs `work` to its end with descriptors that the program cannot notice. It may run on another
 * task of this process, so it names threads by their ids, makes only direct system calls, and
 * closes what it opens. False if it could not be run.
 *
 * It keeps errno, and a signal handler may call it. It takes tens of microseconds if the process
 * has other threads. */
bool sct_with_private_descriptors(void (*work)(void *data), void *data);

/* sct_each_line and sct_find_line of base/kernel_files.h, each as such a work. */
void sct_each_kernel_line(const char *path, bool (*take)(char *line, void *data), void *data);
bool sct_find_kernel_line(const char *path, const char *start, char *rest, size_t size);

#endif
