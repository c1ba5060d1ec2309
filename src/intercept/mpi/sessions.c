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

SCT_EXPORT int MPI_Session_init(MPI_Info info, MPI_Errhandler handler, MPI_Session *session) {
  __typeof__(&MPI_Session_init) next = SCT_FOUND_ONCE(sct_next_definition("MPI_Session_init"));
  struct start start = enter();
  int error = next(info, handler, session);
  if (start.is_measured) sct_mpi_leave(&start.call, &operation, SCT_CALLER);
  return error;
}

typedef void fortran(void *info, void *handler, void *session, MPI_Fint *ierror);

SCT_EXPORT fortran mpi_session_init_, mpi_session_init_f08_;

static void init(fortran *next, void *info, void *handler, void *session, MPI_Fint *ierror,
                 const void *caller) {
  struct start start = enter();
  next(info, handler, session, ierror);
  if (start.is_measured) sct_mpi_leave(&start.call, &operation, caller);
}

void mpi_session_init_(void *info, void *handler, void *session, MPI_Fint *ierror) {
  init(SCT_FORTRAN_NEXT(), info, handler, session, ierror, SCT_CALLER);
}

void mpi_session_init_f08_(void *info, void *handler, void *session, MPI_Fint *ierror) {
  init(SCT_FORTRAN_NEXT(), info, handler, session, ierror, SCT_CALLER);
}

#endif
