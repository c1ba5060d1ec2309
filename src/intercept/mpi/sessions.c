/* MPI_Session_init, in every binding, where this MPI has it. It is not in calls.table, as it must
 * also be seen in a process that is not measured yet: one that a script has started. */
#include "intercept/mpi/call.h"
#include "intercept/process/program.h"

#ifdef MPI_SESSION_NULL

static const struct sct_operation_type operation = {"MPI_Session_init", "function", "mpi",
                                                    SCT_STATE_MPI};

struct start {
  bool is_measured;
  struct sct_mpi_call call;
};

static struct start enter(void) {
  if (!sct_call_depth) sct_program_opens_session();
  if (!sct_mpi_passes()) return (struct start){true, sct_mpi_enter(&operation)};
  return (struct start){0};
}

SCT_WRAP_MPI(int, MPI_Session_init, (MPI_Info info, MPI_Errhandler handler, MPI_Session *session)) {
  struct start start = enter();
  int error = SCT_NEXT(MPI_Session_init)(info, handler, session);
  if (start.is_measured) sct_mpi_leave(&start.call, &operation, SCT_CALLER);
  return error;
}

#define WRAP_FORTRAN(name)                                                                         \
  SCT_WRAP_MPI(void, name, (void *info, void *handler, void *session, MPI_Fint *ierror)) {         \
    struct start start = enter();                                                                  \
    SCT_NEXT(name)(info, handler, session, ierror);                                                \
    if (start.is_measured) sct_mpi_leave(&start.call, &operation, SCT_CALLER);                     \
  }
WRAP_FORTRAN(mpi_session_init_)
WRAP_FORTRAN(mpi_session_init_f08_)

#endif
