/* Leaves an error of the loader pending across each kind of call, or holds its text, or has none.
 */
#include "guest.h"

#include <dlfcn.h>
#include <pthread.h>

int omp_get_max_threads(void);

static void *nothing(void *unused) { return unused; }

static void start_a_thread(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, nothing, NULL);
  pthread_join(thread, NULL);
}

static void take_a_step(void) { step(); }

static void write_a_file(void) {
  FILE *file = fopen("file", "w");
  fprintf(file, "%d\n", 1);
  fclose(file);
}

static void report(void) { REPORT(); }

static void show(const char *message) { SAY("%s\n", message ? message : "no error"); }

static const char *way;

static void around(void (*call)(void)) {
  if (strcmp(way, "none") != 0) dlopen("absent.so", RTLD_NOW);
  const char *held = strcmp(way, "held") == 0 ? dlerror() : NULL;
  call();
  show(held ? held : dlerror());
}

int main(int argc, char **argv) {
  way = argv[1];
  show(dlerror());
  begin();
#ifdef _OPENMP
  omp_get_max_threads();
#endif
  dlerror(); /* MPI and LLVM's OpenMP leave errors of their own as they start */
  around(start_a_thread);
  around(take_a_step);
  around(write_a_file);
  around(report);
#ifdef WITH_MPI
  MPI_Finalize();
#endif
}
