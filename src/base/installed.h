/* Finds the files that were built or installed together with the running code. */
#ifndef SCT_BASE_INSTALLED_H
#define SCT_BASE_INSTALLED_H

/* The absolute path of `file`, to be freed, or NULL if it is missing. `self` is the real path of
 * the caller's executable or library, or NULL if that is unknown. `own_directory` and `directory`
 * are where configure was told to install the two. The search starts from `self`, so it holds in
 * a moved or staged installation, and in the build tree for a file that is built in src/. */
char *sct_find_installed(const char *self, const char *own_directory, const char *directory,
                         const char *file);

#endif
