#include "session/snapshots/aborts.h"

#include "base/memory.h"
#include "session/snapshots/imports.h"

#include <stdint.h>

/* A communicator is an int or a pointer, and passes through unread in either case. */
typedef int abort_function(intptr_t comm, int code);
static abort_function mpi_abort, pmpi_abort, open_mpi_abort;

enum { PLAIN, PROFILED, OPEN_MPI };

/* The Fortran bindings call one of the first two. Open MPI calls the last for a fatal error too. */
static struct sct_import imports[] = {
    [PLAIN] = {.name = "MPI_Abort", .replacement = (void *)mpi_abort},
    [PROFILED] = {.name = "PMPI_Abort", .replacement = (void *)pmpi_abort},
    [OPEN_MPI] = {.name = "ompi_mpi_abort", .replacement = (void *)open_mpi_abort},
};

static void (*_Atomic preceding)(void);

static int forward(int which, intptr_t comm, int code) {
  preceding();
  void *original = imports[which].original;
  return ((abort_function *)original)(comm, code);
}

static int mpi_abort(intptr_t comm, int code) { return forward(PLAIN, comm, code); }
static int pmpi_abort(intptr_t comm, int code) { return forward(PROFILED, comm, code); }
static int open_mpi_abort(intptr_t comm, int code) { return forward(OPEN_MPI, comm, code); }

void sct_aborts_precede(void (*first)(void)) {
  preceding = first;
  sct_redirect_imports(imports, SCT_LENGTH(imports));
}
