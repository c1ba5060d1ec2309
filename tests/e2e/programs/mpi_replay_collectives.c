/* Collectives that the replay follows, on 3 ranks whose clocks start at 2, 6 and 4. */
#include "mpi_script.h"

#include <mpi.h>
#include <stddef.h>

#define WORLD MPI_COMM_WORLD

static int rank, in[3], out[3];

static void start(const char *name) {
  begin(name);
  work((int[]){2, 6, 4}[rank]);
}

static void expect_each(int first, int second, int third) {
  expect((int[]){first, second, third}[rank]);
}

/* Both forms of a collective, and the clocks of the three ranks after it. */
#define BOTH(blocking, nonblocking, first, second, third, ...)                                     \
  do {                                                                                             \
    MPI_Request request;                                                                           \
    start(#blocking), MPI_##blocking(__VA_ARGS__), expect_each(first, second, third);              \
    start(#nonblocking), MPI_##nonblocking(__VA_ARGS__, &request), expect_each(2, 6, 4);           \
    MPI_Wait(&request, MPI_STATUS_IGNORE), expect_each(first, second, third);                      \
  } while (0)

static void plain(void) {
  static const int ones[] = {1, 1, 1}, places[] = {0, 1, 2};
  BOTH(Barrier, Ibarrier, 6, 6, 6, WORLD);
  BOTH(Allreduce, Iallreduce, 6, 6, 6, MPI_IN_PLACE, out, 1, MPI_INT, MPI_SUM, WORLD);
  BOTH(Alltoallv, Ialltoallv, 6, 6, 6, in, ones, places, MPI_INT, out, ones, places, MPI_INT,
       WORLD);
  BOTH(Bcast, Ibcast, 4, 6, 4, out, 1, MPI_INT, 2, WORLD);
  BOTH(Bcast, Ibcast, 2, 6, 4, out, 0, MPI_INT, 1, WORLD);
  BOTH(Scatterv, Iscatterv, 4, 6, 4, in, ones, places, MPI_INT, out, 1, MPI_INT, 2, WORLD);
  BOTH(Reduce, Ireduce, 6, 6, 4, in, out, 1, MPI_INT, MPI_SUM, 0, WORLD);
  BOTH(Gather, Igather, 2, 6, 6, in, 1, MPI_INT, out, 1, MPI_INT, 2, WORLD);
  BOTH(Exscan, Iexscan, 2, 6, 6, in, out, 1, MPI_INT, MPI_SUM, WORLD);
}

static void on_other_communicators(void) {
  MPI_Comm part, inter, line;
  start("Comm_split"), MPI_Comm_split(WORLD, rank == 1, 0, &part), expect(6);
  BOTH(Barrier, Ibarrier, 4, 6, 4, part);

  MPI_Intercomm_create(part, 0, WORLD, rank == 1 ? 0 : 1, 0, &inter);
  int root = (int[]){MPI_ROOT, 0, MPI_PROC_NULL}[rank];
  BOTH(Reduce, Ireduce, 6, 6, 4, in, out, 1, MPI_INT, MPI_SUM, root, inter);
  BOTH(Bcast, Ibcast, 6, 6, 6, out, 1, MPI_INT, rank == 1 ? MPI_ROOT : 0, inter);
  BOTH(Allreduce, Iallreduce, 6, 6, 6, in, out, 1, MPI_INT, MPI_SUM, inter);

  MPI_Comm copy;
  MPI_Request promise;
  start("Comm_idup"), MPI_Comm_idup(WORLD, &copy, &promise), expect_each(2, 6, 4);
  MPI_Wait(&promise, MPI_STATUS_IGNORE), expect(6);
  BOTH(Barrier, Ibarrier, 6, 6, 6, copy);

  /* Rank 0 hears from rank 2 alone. */
  MPI_Dist_graph_create_adjacent(WORLD, rank == 0, (int[]){2}, (int[]){1}, rank == 2, (int[]){0},
                                 (int[]){1}, MPI_INFO_NULL, 0, &line);
  BOTH(Neighbor_allgather, Ineighbor_allgather, 4, 6, 4, in, 1, MPI_INT, out, 1, MPI_INT, line);

  MPI_Comm reordered;
  MPI_Comm_split(WORLD, 0, (int[]){0, 2, 1}[rank], &reordered);
  MPI_Cart_create(reordered, 1, (int[]){3}, (int[]){0}, 0, &line);
  BOTH(Neighbor_allgather, Ineighbor_allgather, 4, 6, 6, in, 1, MPI_INT, out, 1, MPI_INT, line);
}

static void windows_and_files(void) {
  MPI_Win window;
  int *memory;
  MPI_Win_allocate(16, 4, MPI_INFO_NULL, WORLD, &memory, &window);
  start("Win_fence"), MPI_Win_fence(0, window), expect(6);
  start("Win_free"), MPI_Win_free(&window), expect(6);

  MPI_File file;
  check(MPI_File_open(WORLD, "absent/file", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) != MPI_SUCCESS);
  MPI_File_open(WORLD, "file", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
  start("File_write_at_all");
  MPI_File_write_at(file, 4LL * rank, in, 1, MPI_INT, MPI_STATUS_IGNORE), expect_each(2, 6, 4);
  MPI_File_write_at_all(file, 4LL * rank, in, 1, MPI_INT, MPI_STATUS_IGNORE), expect(6);
  start("File_close"), MPI_File_close(&file), expect(6);
}

int main(void) {
  int provided;
  MPI_Init_thread(NULL, NULL, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(WORLD, &rank);
  plain(), on_other_communicators(), windows_and_files();
  script_report();
  return MPI_Finalize();
}
