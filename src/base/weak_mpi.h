/* mpi.h for the shared libraries, which do not load MPI but use the one that the program loads.
 *
 * An MPI that they loaded would be searched before most of the program's own libraries, and take
 * the place of a library of stubs, as sequential MUMPS has, or of another MPI that a plugin brings.
 * So they import MPI's names weakly, and call sct_bind_own_imports(SCT_MPI_SONAME) in case it comes
 * late. libsct.a imports them as usual, since a weak import takes nothing out of an archive. */
#ifndef SCT_BASE_WEAK_MPI_H
#define SCT_BASE_WEAK_MPI_H

#include "config.h"

#include <mpi.h>

#if defined PIC && !defined SCT_FOR_ARCHIVE && SCT_MPI_IS_SHARED
#include "weak_mpi_names.h"
#endif

#endif
