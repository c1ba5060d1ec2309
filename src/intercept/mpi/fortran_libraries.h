/* MPI's Fortran libraries. They would bring the Fortran runtime into C programs, so
 * libsct-intercept is not linked to them. */
#ifndef SCT_INTERCEPT_MPI_FORTRAN_LIBRARIES_H
#define SCT_INTERCEPT_MPI_FORTRAN_LIBRARIES_H

#include "base/objects.h"

/* Loads them one by one, until one has `name`. */
void sct_fortran_load(const char *name);

/* For before a wrapper first calls a Fortran function of `library`. */
void sct_fortran_prepare(struct sct_object library);

#endif
