/* Usage: sessions [ask | world | outlasting]
 * Sums over the job through an MPI session. With "world" it calls MPI_Init too, and with
 * "outlasting" its session ends only after MPI_Finalize. The status is 1 if MPI has no sessions. */
#include <mpi.h>
#include <string.h>

int main(int argc, char **argv) {
#ifdef MPI_SESSION_NULL
  const char *habit = argc > 1 ? argv[1] : "";
  if (strcmp(habit, "ask") == 0) return 0;
  MPI_Session session;
  MPI_Group group;
  MPI_Comm comm;
  int one = 1, sum, size;
  MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
  if (*habit) MPI_Init(NULL, NULL);
  MPI_Group_from_session_pset(session, "mpi://WORLD", &group);
  MPI_Comm_create_from_group(group, "sum", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &comm);
  MPI_Comm_size(comm, &size);
  MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, comm);
  MPI_Comm_free(&comm);
  MPI_Group_free(&group);
  if (strcmp(habit, "outlasting") == 0) MPI_Finalize();
  MPI_Session_finalize(&session);
  if (strcmp(habit, "world") == 0) MPI_Finalize();
  return sum == size ? 0 : 2;
#else
  return 1;
#endif
}
