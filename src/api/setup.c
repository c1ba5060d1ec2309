/* The calls of sct.h that start, set up and end the library, and those that take a communicator. */
#include "sct.h"

#include "api/fortran.h"
#include "base/guard.h"
#include "core/timers/registry.h"
#include "session/session.h"
#include "sources/clock.h"

static int room_for(int timer_max) {
  return timer_max > SCT_MAX_TIMERS ? timer_max : SCT_MAX_TIMERS;
}

static struct sct_comm *from_fortran(const int *comm) {
  return comm ? sct_comm_keep_fortran(*comm) : sct_comm_world();
}

int sct_init(int timer_max, const char *context_name, sct_comm_type comm) {
  SCT_GUARD;
  if (sct_session_initialise(context_name) && !sct_session_forked())
    sct_session_set_comm(0, sct_comm_keep(comm));
  return room_for(timer_max);
}

int sct_init_fortran(int timer_max, const char *name, const int *comm) {
  SCT_GUARD;
  if (sct_session_initialise(name) && !sct_session_forked())
    sct_session_set_comm(0, from_fortran(comm));
  return room_for(timer_max);
}

void sct_finalize(void) { sct_session_finalize(); }

static bool may_use_mpi(void) {
  sct_session_resume();
  return sct_session_begin() && !sct_session_forked();
}

static int add_context(const char *name, struct sct_comm *comm) {
  int context = sct_registry_add_context(name);
  if (context >= 0) sct_session_set_comm(context, comm);
  return context;
}

int sct_new_context(const char *name, sct_comm_type comm) {
  SCT_GUARD;
  return add_context(name, may_use_mpi() ? sct_comm_keep(comm) : NULL);
}

int sct_new_context_fortran(const char *name, const int *comm) {
  SCT_GUARD;
  return add_context(name, may_use_mpi() ? from_fortran(comm) : NULL);
}

int sct_new_global_context(const char *name) { return sct_new_context_fortran(name, NULL); }

void sct_set_callstats(int value) { sct_session_choose(SCT_CHOICE_OF_CALLSTATS, value != 0); }
void sct_set_nestedtimers(int value) { sct_session_choose(SCT_CHOICE_OF_NESTING, value != 0); }
void sct_set_eventcounters(int value) {
  sct_session_choose(SCT_CHOICE_OF_EVENTS, value == SCT_EVENT_RATES ? value : value != 0);
}

double sct_resolution(void) {
  SCT_GUARD;
  sct_session_begin();
  return sct_clock_resolution();
}
