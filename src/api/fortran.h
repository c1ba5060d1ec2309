/* The calls that only the Fortran module makes. A NULL `comm` is SCT_COMM_WORLD. */
#ifndef SCT_API_FORTRAN_H
#define SCT_API_FORTRAN_H

#include <stddef.h>

/* `name` has no terminator, and blanks around it do not count. */
int sct_timer_fortran(const char *name, size_t length);
int sct_init_fortran(int timer_max, const char *name, const int *comm);
int sct_new_context_fortran(const char *name, const int *comm);

#endif
