/* A library in ISO C that has its own functions under names that libsct-intercept wraps: stubs for
 * MPI and OpenMP, and others that have nothing to do with their namesakes. */
#include <stdarg.h>
#include <stddef.h>

/* Not stdio.h, which may declare the names of POSIX. */
int printf(const char *, ...), puts(const char *);
int snprintf(char *, size_t, const char *, ...), vprintf(const char *, va_list);

#ifndef ANSWER
#define ANSWER 42
#endif

int MPI_Init(int *argc, char ***argv) { return ANSWER; }
int MPI_Finalize(void) { return ANSWER; }
int MPI_Comm_rank(int comm) { return comm + ANSWER; }
int MPI_Allreduce(const int *in, int *out, int count, int type, int op, int comm) {
  *out = *in + count + type + op + comm;
  return 0;
}
double MPI_Pcontrol(double level) { return 2 * level; }

void mpi_init_(int *error) { *error = ANSWER; }
void mpi_bcast_(int *buffer, const int *count, const int *type, const int *root, const int *comm,
                int *error) {
  *buffer = *count + *type + *root + *comm;
  *error = 0;
}

void GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags) {
  body(data);
}
void GOMP_barrier(void) { puts("no barrier"); }
void omp_set_lock(int *lock) { *lock = ANSWER; }

const char *shmem_init(const char *name) { return name + 1; }
double shmem_malloc(double pages, double size) { return pages * size; }

void dprintf(const char *format, ...) {
  va_list list;
  va_start(list, format);
  printf("debug: ");
  vprintf(format, list);
  va_end(list);
}

int getline(char *line, int room) { return snprintf(line, (size_t)room, "line %d", ANSWER); }
double pipe(double radius, double length) { return 3 * radius * radius * length; }
long accept(long a, long b, long c, long d, long e, long f, long g, long h, long i) {
  return a + b + c + d + e + f + g * h * i;
}
int thrd_create(const char *name) { return puts(name); }

/* A library that loads plugins is no tool for that. */
void *dlsym(void *handle, const char *name);
void *find_in_plugin(void *plugin) { return dlsym(plugin, "start"); }

/* libsct calls the C library's. */
void write(const char *text) { printf("written: %s\n", text); }
