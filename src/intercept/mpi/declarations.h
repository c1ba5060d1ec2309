/* All the functions that this MPI declares. wrappers.awk reads them too, and wraps only those. */
#ifndef SCT_INTERCEPT_MPI_DECLARATIONS_H
#define SCT_INTERCEPT_MPI_DECLARATIONS_H

#include <mpi.h>

/* Open MPI keeps its MPIX_ functions apart. */
#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

#endif
