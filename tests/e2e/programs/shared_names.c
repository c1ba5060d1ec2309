/* A name service that all jobs share, and that forgets nothing: a file for each name, in the
 * current folder. It loses the names that hold the text in LOSE. Preload it beside poor_launcher.c.
 */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int PMPI_Publish_name(const char *name, MPI_Info info, const char *port) {
  const char *lose = getenv("LOSE");
  if (lose && strstr(name, lose)) return MPI_SUCCESS;
  unlink(name);
  return symlink(port, name) == 0 ? MPI_SUCCESS : MPI_ERR_SERVICE;
}

int PMPI_Lookup_name(const char *name, MPI_Info info, char *port) {
  ssize_t length = readlink(name, port, MPI_MAX_PORT_NAME - 1);
  if (length < 0) return MPI_ERR_NAME;
  port[length] = '\0';
  return MPI_SUCCESS;
}

int PMPI_Unpublish_name(const char *name, MPI_Info info, const char *port) { return MPI_SUCCESS; }

#ifdef NO_JOB_ID
/* libsct makes this call after MPI has started, and before it looks for the job's name. */
int PMPI_Comm_get_parent(MPI_Comm *parent) {
  unsetenv("OMPI_MCA_orte_precondition_transports");
  unsetenv("HYDI_CONTROL_FD");
  *parent = MPI_COMM_NULL;
  return MPI_SUCCESS;
}
#endif
