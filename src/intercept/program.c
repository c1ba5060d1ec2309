#include "intercept/program.h"

#include <stdlib.h>

const struct sct_hooks *sct_core;
_Thread_local int sct_call_depth SCT_TLS_MODEL;

static const struct sct_hooks *attached;
static bool started, ended;

static bool wrapped(void) { return getenv("SCT_RUN_PID") != NULL; }

static void begin(void) { sct_core = attached->program_begin(wrapped()) ? attached : NULL; }

static void at_exit(void) {
  if (!started) sct_program_ending();
}

void sct_intercept_attach(const struct sct_hooks *hooks) {
  if (hooks == attached || hooks->version != SCT_HOOKS_VERSION) return;
  sct_core = NULL;
  if (attached) attached->detach();
  attached = hooks;
  begin();
  atexit(at_exit);
}

void sct_program_started(void) {
  if (started || !attached) return;
  started = true;
  begin();
}

void sct_program_ending(void) {
  if (ended || !sct_core) return;
  ended = true;
  sct_core->program_end();
  if (wrapped()) sct_core->program_report(getenv("SCT_RUN_OUTPUT"));
}
