/* Finds the files that were built or installed together with this sct. */
#ifndef SCT_CLI_LOCATE_H
#define SCT_CLI_LOCATE_H

/* The absolute path of `file`, to be freed, or NULL if it is missing. `directory` is where
 * configure was told to install it: SCT_LIBDIR or SCT_PKGLIBEXECDIR. */
char *sct_locate(const char *directory, const char *file);

#endif
