/* The libsct of --enable-fakelib: the same interface, with nothing measured or written. */
#include "sct.h"

#include "api/fortran.h"
#include "hooks/hooks.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

int sct_init(int timer_max, const char *context_name, sct_comm_type comm) { return timer_max; }
int sct_init_fortran(int timer_max, const char *name, const int *comm) { return timer_max; }
void sct_finalize(void) {}

int sct_new_timer(const char *name) { return 0; }
int sct_timer(const char *name) { return 0; }
int sct_timer_fortran(const char *name, size_t length) { return 0; }
void sct_del_timer(int timer) {}
void sct_reset_timer(int timer) {}
void sct_reset_all(void) {}

void sct_start(int timer) {}
void sct_stop(int timer) {}
void sct_stop_all(void) {}
void sct_pause(void) {}
void sct_resume(void) {}
int sct_active(int timer) { return 0; }

double sct_val(int timer) { return 0; }
double sct_last_dt(int timer) { return 0; }
double sct_event(int timer, const char *event) { return 0; }
double sct_resolution(void) { return 0; }

int sct_new_counter(const char *name) { return 0; }
void sct_count(int counter, double amount) {}

void sct_progress(double amount, const char *unit) {}
int sct_new_context(const char *name, sct_comm_type comm) { return 0; }
int sct_new_context_fortran(const char *name, const int *comm) { return 0; }
int sct_new_global_context(const char *name) { return 0; }
void sct_context_start(int context) {}
void sct_context_stop(int context) {}

void sct_set_callstats(int value) {}
void sct_set_eventcounters(int value) {}
void sct_set_nestedtimers(int value) {}

void sct_add_report_attribute_int(const char *key, int value) {}
void sct_add_report_attribute_long(const char *key, long value) {}
void sct_add_report_attribute_float(const char *key, float value) {}
void sct_add_report_attribute_double(const char *key, double value) {}
void sct_add_report_attribute_string(const char *key, const char *value) {}

void sct_report(int proc_choice, int thread_choice, int sp_merging) {}
void sct_single_report(int timer, int proc_choice, int thread_choice, int sp_merging) {}
void sct_stream_report(FILE *stream, int timer, int proc_choice, int thread_choice,
                       int sp_merging) {}

/* As under SCT_ENABLE=0, libsct-intercept then passes every call on. */
static bool decline(bool wrapped, bool in_mpi) { return false; }

const struct sct_hooks *sct_hooks(void) {
  static const struct sct_hooks hooks = {
      .version = SCT_HOOKS_VERSION, .program.begin = decline, .program.detach = sct_finalize};
  return &hooks;
}
