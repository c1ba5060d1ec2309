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

/* The same, and then rewrites each function's entry in the symbol table of the object that defines
 * it. That reaches code that asks dlsym, and a library that installs a signal handler while it is
 * still being loaded. Call it only once for each function: a second call would take the replacement
 * for the original. */
void sct_redirect_for_good(struct sct_import *imports, size_t count);

/* For a file that lists some functions in a macro, and has a replace_NAME for each. The first
 * declares its `imports`, and the second fills them in, after those replacements. */
#define SCT_DECLARE_IMPORTS(each)                                                                  \
  enum { each(SCT_IMPORT_NUMBER) IMPORTS };                                                        \
  static struct sct_import imports[IMPORTS]
#define SCT_DEFINE_IMPORTS(each) static struct sct_import imports[IMPORTS] = {each(SCT_IMPORT)}
#define SCT_IMPORT_NUMBER(call) CALL_##call,
#define SCT_IMPORT(call) {.name = #call, .replacement = (void *)replace_##call},
#define SCT_ORIGINAL(call) ((__typeof__(replace_##call) *)(void *)imports[CALL_##call].original)

#endif
