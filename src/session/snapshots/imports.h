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

#endif
