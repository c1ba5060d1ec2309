/* Redirecting the calls that the program and its libraries make to functions of other libraries.
 *
 * Defining such a function in libsct would change every program that links it, and would clash with
 * other tools in a static link. This changes nothing until it is asked to, and exports nothing. */
#ifndef SCT_SESSION_SNAPSHOTS_IMPORTS_H
#define SCT_SESSION_SNAPSHOTS_IMPORTS_H

#include <stddef.h>

struct sct_import {
  const char *name;
  void *replacement;
  void *_Atomic original; /* set before any call reaches the replacement */
};

/* Rewrites the entries for these functions in the global offset table of each object that is loaded
 * now, for good. Call it again to reach those that were loaded since. A call that does not go
 * through the dynamic linker stays as it is. */
void sct_redirect_imports(struct sct_import *imports, size_t count);

/* Redirecting the calls of code that is not loaded yet, and of code that asks dlsym. imports.h
 * reaches neither, and a library may install a signal handler while it is still being loaded. */

/* As sct_redirect_imports, and then rewrites each function's entry in the symbol table of the
 * object that defines it, so that the loader finds the replacement from now on. Call it only once
 * for each function: a second call would take the replacement for the original. */
void sct_redirect_for_good(struct sct_import *imports, size_t count);

#endif
