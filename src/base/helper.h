/* Finding libsct's own files, and running its helpers: the programs in libexec that do what would
 * load a library into the program. */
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

/* The absolute path of `file`, to be freed, or NULL if it is missing. `self` is the real path of
 * the caller's executable or library, or NULL if that is unknown. `own_directory` and `directory`
 * are where configure was told to install the two. The search starts from `self`, so it holds in a
 * moved or staged installation, and in the build tree for a file that is built in src/. */
char *sct_find_installed(const char *self, const char *own_directory, const char *directory,
                         const char *file);

#endif
