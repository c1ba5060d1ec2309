/* MPI_Pcontrol, in every binding: level 0 pauses measuring, and level 1 resumes it. Level 2 asks to
 * flush, which leaves nothing to do for a profile in memory; other levels are other tools'. */
#include "intercept/mpi/call.h"

#include <stdarg.h>

static void control(int level) {
  if (sct_core && (level == 0 || level == 1)) sct_core->program.set_paused(level == 0);
}

/* The next tool may expect the name of a region after the level, as several do. */
SCT_WRAP_MPI(int, MPI_Pcontrol, (const int level, ...)) {
  va_list more;
  va_start(more, level);
  void *name = va_arg(more, void *);
  va_end(more);
  control(level);
  return SCT_NEXT(MPI_Pcontrol)(level, name);
}

/* The standard has no second argument, but MPICH has one. It is passed on and never read. */
#define WRAP_FORTRAN(name)                                                                         \
  SCT_WRAP_MPI(void, name, (MPI_Fint * level, void *more)) {                                       \
    control(*level);                                                                               \
    SCT_NEXT(name)(level, more);                                                                   \
  }
WRAP_FORTRAN(mpi_pcontrol_)
WRAP_FORTRAN(mpi_pcontrol_f08_)
