/* Which calls reach the MPI wrappers: those that are meant for the MPI that sct was built for, or
 * for another tool's wrapper of it. A wrapper passes its call on to that, with SCT_NEXT. */
#ifndef SCT_INTERCEPT_MPI_NEXT_H
#define SCT_INTERCEPT_MPI_NEXT_H

#include "intercept/process/gate.h"

sct_gate_chooser sct_mpi_choose SCT_HIDDEN;

/* The head of a wrapper, in C or Fortran. */
#define SCT_WRAP_MPI(type, name, parameters) SCT_GATE(sct_mpi_choose, type, name, parameters)

/* Whether our MPI is loaded. No code may use it before this has said so. */
bool sct_mpi_bind(void) SCT_HIDDEN;

#endif
