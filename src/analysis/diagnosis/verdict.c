#include "analysis/diagnosis/verdict.h"

#include "analysis/diagnosis/evidence.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

static bool is_program(const struct sct_path *path) {
  return strcmp(path->name, SCT_PROGRAM_TIMER) == 0;
}

/* For a program without timers. */
static void say_hottest_function(char **text, const struct sct_path *program) {
  sct_details functions = sct_details_of_kind(&program->details, SCT_FUNCTION, true);
  const struct sct_detail *hottest = NULL;
  double all = 0;
  SCT_EACH (function, functions) {
    all += function->time.all.sum;
    if (!function->rest && (!hottest || function->time.all.sum > hottest->time.all.sum))
      hottest = function;
  }
  if (hottest && !sct_is_unsampled_time(hottest) && hottest->time.all.sum >= 0.05 * all) {
    char *label = sct_detail_label(hottest, false);
    sct_append(text, " The hottest function is %s, with %s of the samples.", label,
               sct_percent(hottest->time.all.sum / all).text);
    free(label);
  }
  free(functions.at);
}

static void say_hottest(char **text, const struct sct_profile *profile) {
  const struct sct_path *timer = NULL;
  bool has_own_timers = false;
  SCT_EACH (path, profile->paths) {
    if (!path->time.count || path->unstopped) continue;
    has_own_timers |= !is_program(path);
    if (!timer || path->self > timer->self) timer = path;
  }
  double length = sct_run_length(profile);
  if (!profile->paths.count) {
    sct_append(text, "No timer ran.");
  } else if (!timer || !has_own_timers || !(timer->self > 0)) {
    sct_append(text, "The run took %s.", sct_duration(length).text);
    if (timer && !has_own_timers) say_hottest_function(text, timer);
  } else {
    double self = timer->self / timer->time.count;
    sct_append(text, "%s",
               is_program(timer)            ? "The most time is spent outside all timers"
               : sct_lacks_nesting(profile) ? "The longest timer is "
                                            : "The most time is spent in ");
    if (!is_program(timer)) sct_say_timer(text, profile, (int)(timer - profile->paths.at));
    if (!is_program(timer) && self < 0.99 * sct_spread_mean(&timer->time))
      sct_append(text, ", outside its children");
    sct_append(text, ": %s%s, %s of the run.", sct_duration(self).text,
               timer->time.count > 1 ? " per rank" : "", sct_percent(self / length).text);
  }
}

static void say_efficiency(char **text, const struct sct_profile *profile) {
  int whole = sct_main_path(profile);
  if (whole < 0 || profile->paths.at[whole].usage.cpus < 2) return;
  double parallel = sct_efficiency_of(profile, whole).of[SCT_PARALLEL];
  if (isnan(parallel)) return;
  sct_append(text, "%sParallel efficiency", **text ? " " : "");
  if (whole != sct_profile_program(profile)) {
    sct_append(text, " in ");
    sct_say_timer(text, profile, whole);
  }
  sct_append(text, " is %s.", sct_percent(parallel).text);
}

char *sct_verdict(const struct sct_profile *profile) {
  sct_diagnosis diagnosis = sct_diagnose(profile);
  char *text = sct_copy(diagnosis.count ? diagnosis.at->text : "");
  say_efficiency(&text, profile);
  if (!diagnosis.count) {
    if (*text)
      sct_append(&text, " %s", profile->run.narrowed ? "" : "No single cause of loss stands out. ");
    say_hottest(&text, profile);
  }
  sct_diagnosis_free(&diagnosis);
  return text;
}
