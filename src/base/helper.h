/* The programs in libexec that do for libsct what would load a library into the program. */
#ifndef SCT_BASE_HELPER_H
#define SCT_BASE_HELPER_H

#include "base/hidden_child.h"

#include <stdbool.h>

/* The path of the one that belongs to this libsct or sct command, to be freed, or NULL. */
char *sct_helper_find(const char *file);
/* The same for a library. */
char *sct_library_find(const char *file);

/* As sct_hidden_child_start, with an environment that holds nothing of the program's own. */
int sct_helper_start(struct sct_hidden_child *helper, char *const *arguments, int output);

/* Both are false if the other end has gone. */
bool sct_helper_send(int socket, const void *bytes, size_t size);
bool sct_helper_receive(int socket, void *bytes, size_t size);

#endif
