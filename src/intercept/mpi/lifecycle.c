/* MPI_Init, MPI_Init_thread and MPI_Finalize, in every binding. Each passes on to the next
 * definition, which may be that of another tool. */
#include "intercept/mpi/call.h"
#include "intercept/mpi/roll/roll_call.h"
#include "intercept/mpi/table.h"
#include "intercept/process/program.h"

static void meet(void) {
  if (sct_program_reports()) sct_roll_call();
}

static int finalizing(MPI_Comm comm, int key, void *value, void *extra) {
  (void)comm, (void)key, (void)value, (void)extra;
  sct_log_stop();
  sct_program_ended(sct_roll_close());
  return MPI_SUCCESS;
}

/* MPI_Finalize starts by deleting the attributes of MPI_COMM_SELF, the oldest last. So the report
 * comes after the program's own callbacks, which may still communicate, and it comes even if
 * another tool keeps MPI_Finalize from us. */
static void watch_for_the_end(void) {
  int key;
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finalizing, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  PMPI_Comm_free_keyval(&key);
}

static void initialising(const void *caller) {
  static const struct sct_operation_type type = {"MPI_Init", "function", "mpi", SCT_STATE_MPI};
  sct_call_depth++;
  sct_program_starting(&type, caller);
}

/* Ends what initialising() began. */
static int initialised(int error) {
  if (sct_call_depth == 1 && error == MPI_SUCCESS) {
    int level;
    PMPI_Query_thread(&level);
    sct_mpi_concurrent = level == MPI_THREAD_MULTIPLE;
    sct_program_started(meet);
    if (sct_core) watch_for_the_end();
    if (sct_core) sct_log_start();
  }
  sct_call_depth--;
  return error;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists in parentheses. */
#define WRAP_INIT(name, parameters, arguments)                                                     \
  SCT_WRAP_MPI(int, name, parameters) {                                                            \
    initialising(SCT_CALLER);                                                                      \
    return initialised(SCT_NEXT(name) arguments);                                                  \
  }
#define WRAP_FORTRAN_INIT(name, parameters, arguments)                                             \
  SCT_WRAP_MPI(void, name, parameters) {                                                           \
    MPI_Fint error = MPI_SUCCESS;                                                                  \
    initialising(SCT_CALLER);                                                                      \
    SCT_NEXT(name) arguments;                                                                      \
    initialised(error);                                                                            \
    if (ierror) *ierror = error;                                                                   \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format off */
WRAP_INIT(MPI_Init, (int *argc, char ***argv), (argc, argv))
WRAP_INIT(MPI_Init_thread, (int *argc, char ***argv, int asked, int *got), (argc, argv, asked, got))
/* A tool that comes before us starts MPI through these two. */
WRAP_INIT(PMPI_Init, (int *argc, char ***argv), (argc, argv))
WRAP_INIT(PMPI_Init_thread, (int *argc, char ***argv, int asked, int *got),
          (argc, argv, asked, got))
WRAP_FORTRAN_INIT(mpi_init_, (MPI_Fint *ierror), (&error))
WRAP_FORTRAN_INIT(mpi_init_f08_, (MPI_Fint *ierror), (&error))
WRAP_FORTRAN_INIT(mpi_init_thread_, (MPI_Fint *asked, MPI_Fint *got, MPI_Fint *ierror),
                  (asked, got, &error))
WRAP_FORTRAN_INIT(mpi_init_thread_f08_, (MPI_Fint *asked, MPI_Fint *got, MPI_Fint *ierror),
                  (asked, got, &error))
/* clang-format on */

/* A wrapper that never returned has left the thread in MPI, and has hidden all later calls. */
static void check_calls_returned(void) {
  if (sct_call_depth && sct_program_reports())
    sct_core->program.unobserved(
        "an MPI call did not return, as when an error handler throws or calls "
        "longjmp; use MPI_ERRORS_RETURN");
}

/* MPI_Finalize is measured only inside a timer, where it would otherwise pass for work. It does not
 * raise sct_call_depth, as the program's callbacks may communicate in it. */
static bool enter_finalize(void) {
  check_calls_returned();
  bool measured = sct_timer_is_open_at_finalize();
  if (measured)
    sct_core->calls.enter(SCT_STATE_MPI);
  else
    sct_program_ending();
  return measured;
}

static void leave_finalize(bool measured, const void *caller) {
  static const struct sct_operation_type type = {"MPI_Finalize", "function", "mpi", SCT_STATE_MPI};
  if (measured && sct_core) sct_core->calls.leave_call(SCT_STATE_USEFUL, &type, 0, 0, caller);
  sct_program_reported();
}

SCT_WRAP_MPI(int, MPI_Finalize, (void)) {
  bool measured = enter_finalize();
  int error = SCT_NEXT(MPI_Finalize)();
  leave_finalize(measured, SCT_CALLER);
  return error;
}

#define WRAP_FORTRAN_FINALIZE(name)                                                                \
  SCT_WRAP_MPI(void, name, (MPI_Fint * ierror)) {                                                  \
    bool measured = enter_finalize();                                                              \
    SCT_NEXT(name)(ierror);                                                                        \
    leave_finalize(measured, SCT_CALLER);                                                          \
  }
WRAP_FORTRAN_FINALIZE(mpi_finalize_)
WRAP_FORTRAN_FINALIZE(mpi_finalize_f08_)
