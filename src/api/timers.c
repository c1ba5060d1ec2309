/* The calls of sct.h on timers, but for sct_start, sct_stop and sct_timer. */
#include "sct.h"

#include "base/guard.h"
#include "core/life.h"
#include "core/timers/reset.h"
#include "core/timers/slow_path.h"
#include "core/timers/statements.h"
#include "core/timers/values.h"
#include "session/hooks.h"
#include "session/session.h"

int sct_new_timer(const char *name) {
  SCT_GUARD;
  sct_session_resume();
  return sct_registry_add_timer(name, false);
}

void sct_del_timer(int timer) { sct_timer_delete(timer); }

void sct_stop_all(void) {
  if (sct_checked_life("sct_stop_all") && sct_hot.thread) sct_stop_everything(sct_hot.thread);
}

int sct_active(int timer) {
  return sct_checked_timer(timer, "sct_active") && sct_running_slot(sct_hot.thread, timer);
}

void sct_reset_timer(int timer) {
  SCT_GUARD;
  if (sct_checked_timer(timer, "sct_reset_timer")) sct_reset_one(timer);
}

void sct_reset_all(void) {
  SCT_GUARD;
  /* Before the start there is nothing to reset, and no clock to note the time by. */
  if (!sct_checked_life("sct_reset_all") || sct_registry.life == SCT_UNSTARTED) return;
  sct_core_reset();
  SCT_LOCKED(&sct_registry_lock);
  sct_progress_restart();
}

void sct_pause(void) {
  if (sct_checked_life("sct_pause") && sct_session_begin()) sct_set_paused(true);
}

void sct_resume(void) {
  if (sct_checked_life("sct_resume")) sct_set_paused(false);
}

double sct_val(int timer) {
  SCT_GUARD;
  return sct_timer_seconds(timer);
}

double sct_last_dt(int timer) {
  SCT_GUARD;
  return sct_timer_last_call(timer);
}

double sct_event(int timer, const char *event) {
  SCT_GUARD;
  return sct_timer_counter(timer, event);
}

/* Here, since a static link takes this file into every program that calls sct_new_timer. */
__attribute__((constructor)) static void on_load(void) { sct_hooks_offer(sct_hooks()); }
