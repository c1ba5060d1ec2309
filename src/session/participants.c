/* Which ranks make a report together. */
#include "session/agreement.h"

#include "base/diagnostics.h"
#include "core/timers/registry.h"
#include "session/gather/watchdog.h"
#include "session/session.h"

#include <stdio.h>

struct sct_comm *sct_comm_for_report(struct sct_comm *comm) {
  return sct_session_forked() ? NULL : sct_comm_usable(comm);
}

struct sct_participants sct_participants_of_program(int world_rank) {
  struct sct_comm *given = sct_context_entry(0)->comm;
  bool late = given && !sct_session_forked() && sct_mpi_state() == SCT_MPI_FINALIZED;
  if (late && world_rank == 0)
    sct_misuse("the report comes after MPI_Finalize, so each rank reports its own timers; call "
               "sct_report before it");
  return (struct sct_participants){sct_comm_for_report(given), late, NULL};
}

static bool all_come_within(double timeout) {
  char outlook[200];
  snprintf(outlook, sizeof outlook,
           "gives up after %g s (SCT_REPORT_TIMEOUT); every rank must run under sct run", timeout);
  struct sct_watchdog watchdog;
  sct_watchdog_start(&watchdog, outlook);
  bool came = sct_comm_all_come(timeout);
  sct_watchdog_stop(&watchdog);
  return came;
}

/* With sessions alone there is no moment at which all ranks are known to call MPI, and so none at
 * which they could find out whether the others are measured. And MPICH puts off the callbacks of
 * MPI_Finalize, and with them the report, until the last session has ended. */
bool sct_has_only_sessions(void) {
  return sct_session_has_joined_job() && sct_mpi_state() != SCT_MPI_UP;
}

static struct sct_participants alone(const char *why) {
  return (struct sct_participants){NULL, true, why};
}

struct sct_participants sct_participants_of_run(struct sct_attendance attendance, double timeout) {
  if (sct_has_only_sessions())
    return alone("as the program ends with MPI sessions alone and so each reports by itself");
  if (sct_mpi_state() == SCT_MPI_NOT_STARTED) return (struct sct_participants){0};
  if (attendance.kind == SCT_NO_ROLL_CALL)
    return alone("as MPI_Init was not seen and so each rank reports alone");
  if (attendance.kind == SCT_MISSED_ROLL_CALL)
    return alone("as this rank missed the roll call after MPI_Init");
  if (attendance.kind == SCT_SOME_RANKS)
    return (struct sct_participants){
        sct_comm_adopt(attendance.comm), true,
        "which did not answer the roll call after MPI_Init. Every rank must "
        "run under sct run, and without SCT_ENABLE=0"};
  if (attendance.kind == SCT_UNKNOWN_RANKS && !all_come_within(timeout))
    return alone("as not all came within SCT_REPORT_TIMEOUT and so each reports alone");
  return (struct sct_participants){sct_comm_for_report(sct_comm_world()), false, NULL};
}
