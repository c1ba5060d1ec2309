/* MPI_Init, MPI_Init_thread and MPI_Finalize, in every binding. */
#include "intercept/mpi/call.h"
#include "intercept/mpi/lock.h"

bool sct_mpi_concurrent = true;
pthread_mutex_t sct_mpi_mutex = PTHREAD_MUTEX_INITIALIZER;

static bool ideal_wanted(void) { return sct_core && sct_core->ideal_wanted(); }

/* Ends the call that raised sct_call_depth for MPI_Init. */
static int initialised(int error) {
  if (sct_call_depth == 1 && error == MPI_SUCCESS) {
    int level;
    PMPI_Query_thread(&level);
    sct_mpi_concurrent = level == MPI_THREAD_MULTIPLE;
    /* Agreeing should not count as the program's time, but sct_core may come only with the start.
     */
    if (ideal_wanted()) sct_ideal_prepare();
    sct_program_started();
    if (ideal_wanted()) sct_ideal_start();
  }
  sct_call_depth--;
  return error;
}

SCT_EXPORT int MPI_Init(int *argc, char ***argv) {
  sct_call_depth++;
  return initialised(PMPI_Init(argc, argv));
}

SCT_EXPORT int MPI_Init_thread(int *argc, char ***argv, int required, int *provided) {
  sct_call_depth++;
  return initialised(PMPI_Init_thread(argc, argv, required, provided));
}

SCT_EXPORT int MPI_Finalize(void) {
  sct_program_ending();
  return PMPI_Finalize();
}

typedef void plain_fortran(MPI_Fint *ierror);
typedef void init_thread_fortran(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *ierror);

SCT_EXPORT plain_fortran mpi_init_, mpi_init_f08_, mpi_finalize_, mpi_finalize_f08_;
SCT_EXPORT init_thread_fortran mpi_init_thread_, mpi_init_thread_f08_;

static void init(plain_fortran *next, MPI_Fint *ierror) {
  MPI_Fint error = MPI_SUCCESS;
  sct_call_depth++;
  next(&error);
  initialised(error);
  if (ierror) *ierror = error;
}

static void init_thread(init_thread_fortran *next, MPI_Fint *required, MPI_Fint *provided,
                        MPI_Fint *ierror) {
  MPI_Fint error = MPI_SUCCESS;
  sct_call_depth++;
  next(required, provided, &error);
  initialised(error);
  if (ierror) *ierror = error;
}

static void finalize(plain_fortran *next, MPI_Fint *ierror) {
  sct_program_ending();
  next(ierror);
}

void mpi_init_(MPI_Fint *ierror) { init(SCT_FORTRAN_NEXT(), ierror); }
void mpi_init_f08_(MPI_Fint *ierror) { init(SCT_FORTRAN_NEXT(), ierror); }
void mpi_finalize_(MPI_Fint *ierror) { finalize(SCT_FORTRAN_NEXT(), ierror); }
void mpi_finalize_f08_(MPI_Fint *ierror) { finalize(SCT_FORTRAN_NEXT(), ierror); }

void mpi_init_thread_(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *ierror) {
  init_thread(SCT_FORTRAN_NEXT(), required, provided, ierror);
}

void mpi_init_thread_f08_(MPI_Fint *required, MPI_Fint *provided, MPI_Fint *ierror) {
  init_thread(SCT_FORTRAN_NEXT(), required, provided, ierror);
}
