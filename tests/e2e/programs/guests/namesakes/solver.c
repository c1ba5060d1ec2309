/* A library that calls those of library.c. */
#include <stddef.h>

/* Not stdio.h, which may declare the names of POSIX. */
int printf(const char *, ...), puts(const char *);

int MPI_Init(int *, char ***), MPI_Finalize(void), MPI_Comm_rank(int);
int MPI_Allreduce(const int *, int *, int, int, int, int);
double MPI_Pcontrol(double);
void mpi_init_(int *), mpi_bcast_(int *, const int *, const int *, const int *, const int *, int *);
void GOMP_parallel(void (*)(void *), void *, unsigned, unsigned), GOMP_barrier(void);
void omp_set_lock(int *);
const char *shmem_init(const char *);
double shmem_malloc(double, double), pipe(double, double);
void dprintf(const char *, ...), write(const char *);
int getline(char *, int), thrd_create(const char *);
long accept(long, long, long, long, long, long, long, long, long);

static void region(void *text) {
  puts(text);
  GOMP_barrier();
}

/* A plugin's libraries come after the C library, and so cannot have its names. */
void use_names_of_the_c_library(void) {
  char line[20];
  dprintf("%s %d %g\n", "start", 3, 0.5);
  getline(line, sizeof line);
  printf("%s %g %ld\n", line, pipe(2, 0.5), accept(1, 2, 3, 4, 5, 6, 7, 8, 9));
  thrd_create("no thread");
  write("text");
}

/* Ipopt starts and ends its MPI like this. */
__attribute__((constructor)) static void start(void) { printf("start %d\n", MPI_Init(NULL, NULL)); }
__attribute__((destructor)) static void end(void) { printf("end %d\n", MPI_Finalize()); }

int solve(void) {
  static int calls;
  int one = 1, seven = 7, result = 0, error = 0;
  printf("call %d: %d\n", ++calls, MPI_Init(NULL, NULL));
  MPI_Allreduce(&one, &result, 1, 2, 3, 4);
  printf("%d %d %g\n", result, MPI_Comm_rank(0), MPI_Pcontrol(0.25));
  mpi_init_(&error);
  printf("%d\n", error);
  mpi_bcast_(&result, &one, &seven, &one, &seven, &error);
  printf("%d %s %g\n", result, shmem_init("/segment"), shmem_malloc(1.5, 4));
  GOMP_parallel(region, "region", 2, 0);
  omp_set_lock(&result);
  printf("%d\n", result);
  return MPI_Finalize(); /* a tail call, where the compiler may make one */
}
