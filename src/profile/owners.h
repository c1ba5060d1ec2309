/* Whose code is this? The program's own is whatever is not known to be somebody else's, wherever it
 * is installed. */
#ifndef SCT_PROFILE_OWNERS_H
#define SCT_PROFILE_OWNERS_H

#include "profile/details.h"

enum sct_owner {
  SCT_OWN_CODE,
  SCT_SOLVER_CODE,  /* a library whose inner routines its users know, such as PETSc */
  SCT_LIBRARY_CODE, /* one whose insides tell them nothing, such as BLAS */
  SCT_RUNTIME_CODE, /* of a language, or of OpenMP */
  SCT_INTERPRETER_CODE,
  SCT_IO_CODE, /* it formats, or makes and reads files */
  SCT_MPI_CODE,
  SCT_LIBSCT_CODE,
};

/* By the file's name alone, which a rank knows as it runs. `object` may be NULL. */
enum sct_owner sct_owner_of_object(const char *object);
/* By the function's name too, as a library may be linked into the program. */
enum sct_owner sct_owner_of(const struct sct_code *code);

/* The one name for libsct's own cost, and the two for all of Python's own code. */
extern const char sct_measuring[], sct_interpreter[], sct_importing[];

#endif
