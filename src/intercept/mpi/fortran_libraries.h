/* MPI's Fortran libraries. They would bring the Fortran runtime into C programs, so
 * libsct-intercept is not linked to them, and opens them at a Fortran program's first call. */
#ifndef SCT_INTERCEPT_MPI_FORTRAN_LIBRARIES_H
#define SCT_INTERCEPT_MPI_FORTRAN_LIBRARIES_H

/* The definition that the program would reach without our wrappers, or NULL. Keeps errno. */
void *sct_fortran_symbol(const char *symbol);

#endif
