/* Finds the communication that the wrappers do not see, and that would pass for useful time. */
#ifndef SCT_INTERCEPT_PROCESS_BYPASS_H
#define SCT_INTERCEPT_PROCESS_BYPASS_H

#include "base/objects.h"

/* Tells libsct if another tool takes a call before our wrapper, if the program is linked to an MPI
 * call that can wait and has no wrapper, or if it has an MPI inside it. It judges by the symbols of
 * what is loaded now. */
void sct_bypass_check(void);

/* A call of `name` has gone to `library` untouched. Tells libsct, unless that is a stub or another
 * function of the same name. */
void sct_bypass_passed(const char *name, struct sct_object library);

/* Whether the object is the C library of a real MPI, as opposed to stubs or a tool. */
bool sct_is_whole_mpi(struct sct_object object);

#endif
