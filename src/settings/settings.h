/* Every SCT_* variable. */
#ifndef SCT_SETTINGS_SETTINGS_H
#define SCT_SETTINGS_SETTINGS_H

#include <stdbool.h>
#include <stddef.h>

enum { SCT_UNSET = -255, SCT_SETTING_BYTES = 4096 };

/* The words of SCT_OUT. From SCT_OUT_SUMMARY on, each is the name of a writer. */
enum sct_output {
  SCT_OUT_STDOUT,
  SCT_OUT_STDERR,
  SCT_OUT_FILE,
  SCT_OUT_SUMMARY,
  SCT_OUT_JSON,
  SCT_OUT_CSV,
  SCT_OUT_HDF5,
  SCT_OUT_HTML,
  SCT_OUT_CUBEX,
  SCT_OUTPUTS
};
/* Those that go to a file, as bits. */
enum { SCT_FILE_OUTPUTS = ~(1 << SCT_OUT_STDOUT | 1 << SCT_OUT_STDERR | 1 << SCT_OUT_SUMMARY) };
const char *sct_output_name(enum sct_output output);

enum sct_clock_setting { SCT_ANY_CLOCK, SCT_WANT_TSC, SCT_WANT_TSC_ORDERED, SCT_WANT_MONOTONIC };

/* Numbers are those of <sct.h>. A text that is not set is empty. */
struct sct_settings {
  int outputs; /* a bit for each enum sct_output; never 0 */
  int proc_choice, thread_choice, sp_merging;
  int callstats, nested;
  int eventcounters; /* or SCT_UNSET, which differs from 1 in the default events */
  int event_every;
  int clock;                      /* enum sct_clock_setting */
  int sample, gpu, ideal_network; /* or SCT_UNSET */
  int enable, strict, nvtx, summary_all;
  double report_timeout, snapshot_interval;
  char filename[SCT_SETTING_BYTES], baseline[SCT_SETTING_BYTES], snapshot_dir[SCT_SETTING_BYTES];
  char event_list[2 * SCT_SETTING_BYTES];
};

/* Reads "NAME=value" entries, such as `environ`. Warns of wrong values, which leave the default,
 * and of unknown SCT_* names. Does not allocate. */
void sct_settings_read(struct sct_settings *settings, char *const *environment);

/* What the environment says of the variable `name`, which must be one that takes words, for what is
 * decided before the settings are read. SCT_UNSET, without a warning, if it says nothing. */
int sct_setting_now(const char *name);

/* The name of each variable, then NULL. */
const char *sct_setting_name(size_t index);

#endif
