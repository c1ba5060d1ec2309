/* Where a call would have gone without libsct-intercept. For a library that is optional, as MPI is,
 * that depends on the caller: each plugin may bring its own. */
#ifndef SCT_INTERCEPT_PROCESS_SCOPE_H
#define SCT_INTERCEPT_PROCESS_SCOPE_H

#include "base/objects.h"
#include "intercept/process/gate.h"

/* The definition of `name` to which the loader would bind the object's calls, or NULL. */
void *sct_scope_definition(struct sct_object caller, const char *name);

/* The first definition that was loaded after ours, in whatever scope, or NULL. */
void *sct_scope_any_definition(const char *name);

/* Whether the caller's `definition` is known to be that of every caller to come: it is the first of
 * all, and in the global scope. */
bool sct_scope_serves_all(struct sct_object caller, const char *name, void *definition);

/* Keeps a library from being unloaded, without waiting for a dlopen() on another thread. */
void sct_scope_keep_loaded(struct sct_object library);

/* Without `is_meant` every definition is, and without `load` nothing is loaded. */
struct sct_optional_library {
  /* Whether `definition` is the function that the wrapper of `name` was written for. */
  bool (*is_meant)(const char *name, const void *definition);
  /* The wrappers may define all that a program uses of a library, which the linker's --as-needed
   * then drops from it. This loads the one that has `name`. */
  void (*load)(const char *name);
};

/* The work of a gate's chooser. It ends the process if nothing defines the name, as the loader
 * would. */
void *sct_scope_choose(struct sct_gate *gate, const void *caller,
                       const struct sct_optional_library *library);

#endif
