/* Three lines call MPI_Allreduce. Each says in a comment how often, and with how many bytes. */
#include <mpi.h>
#include <stddef.h>

int main(void) {
  int in[3] = {0}, out[3];
  MPI_Init(NULL, NULL);
  for (int i = 0; i < 7; i++) {
    MPI_Allreduce(in, out, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* site: 7 4 */
    if (i >= 3) continue;
    MPI_Allreduce(in, out, 2, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* site: 3 8 */
  }
  MPI_Allreduce(in, out, 3, MPI_INT, MPI_SUM, MPI_COMM_WORLD); /* site: 1 12 */
  return MPI_Finalize();
}
