/* Redirecting the calls of code that is not loaded yet, and of code that asks dlsym. imports.h
 * reaches neither, and a library may install a signal handler while it is still being loaded. */
#ifndef SCT_SESSION_SNAPSHOTS_DEFINITIONS_H
#define SCT_SESSION_SNAPSHOTS_DEFINITIONS_H

#include "session/snapshots/imports.h"

/* As sct_redirect_imports, and then rewrites each function's entry in the symbol table of the
 * object that defines it, so that the loader finds the replacement from now on. Call it only once
 * for each function: a second call would take the replacement for the original. */
void sct_redirect_for_good(struct sct_import *imports, size_t count);

#endif
