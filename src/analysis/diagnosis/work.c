/* The largest piece of work, with the figures that the tree of the report has for it. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/figures.h"

#include <math.h>

/* Of a timer's work: a function with less is one of many, and from the second on it is the work. */
static const double NOTABLE_FUNCTION = 0.05, LEADING_FUNCTION = 0.5;

/* For each path, the seconds of all ranks outside its children, MPI, file I/O and other waits.
 * To be freed. */
static double *own_work(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *own = sct_alloc(profile->paths.count, sizeof *own),
         *useful_inside = sct_alloc(profile->paths.count, sizeof *own);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    double work = 0, outside_operations = timer->self;
    SCT_EACH (group, evidence->groups) work += group->times[path].work.all.sum;
    SCT_EACH (operation, timer->operations) outside_operations -= operation->time.sum;
    double gpu_wait = sct_amount_or(&timer->values, SCT_GPU_WAIT, 0);
    own[path] += fmin(work, outside_operations) - gpu_wait - sct_sampled_mpi_time(profile, timer);
    int around = sct_enclosing_path(profile, path, evidence->program);
    if (around < 0) continue;
    own[around] += gpu_wait;
    useful_inside[around] += timer->pop_inputs.useful_sum;
  }
  /* The main thread may spend its time there waiting for its team. */
  SCT_EACH (timer, profile->paths) {
    long path = timer - profile->paths.at;
    if (timer->pop_inputs.cpus > timer->time.count)
      own[path] = fmin(own[path], timer->pop_inputs.useful_sum - useful_inside[path]);
  }
  free(useful_inside);
  return own;
}

/* The longest that is work. Its count is 0 if there is none. */
static struct sct_detail longest_of(sct_details details) {
  struct sct_detail longest = {0};
  SCT_EACH (detail, details)
    if (!detail->rest && !sct_is_unsampled_time(detail) && !sct_is_sampled_mpi(detail) &&
        !sct_is_sampled_libsct(detail) && detail->time.all.sum > longest.time.all.sum)
      longest = *detail;
  free(details.at);
  return longest;
}

static void say_time(struct sct_work *work, const struct sct_evidence *evidence, double sum,
                     int ranks) {
  work->seconds = sum / sct_measured_ranks(evidence->profile);
  work->figures = sct_copy(sct_duration(sum / ranks).text);
  if (ranks < sct_measured_ranks(evidence->profile))
    sct_append(&work->figures, " on %s rank%s", sct_grouped(ranks).text, ranks > 1 ? "s" : "");
  sct_append(&work->figures, ", %s of the run", sct_percent(work->seconds / evidence->length).text);
  sct_append(&work->text, ": %s", work->figures);
}

static void say_code(struct sct_work *work, const struct sct_evidence *evidence,
                     const struct sct_detail *code) {
  bool kernel = code->kind == SCT_KERNEL;
  work->place = sct_detail_label(code, true);
  work->is_code = true;
  sct_append(&work->text, "%s%s", kernel ? "the GPU kernel " : "", work->place);
  if (work->path != evidence->program) {
    sct_append(&work->text, kernel ? ", launched in " : " in ");
    sct_say_timer(&work->text, evidence->profile, work->path);
  }
  say_time(work, evidence, code->time.all.sum, code->time.all.count);
  work->advice = sct_copy(kernel ? "Launch that kernel less often, or tune it with a kernel "
                                   "profiler such as Nsight Compute."
                                 : "Call that code less often, or check its algorithm, memory "
                                   "access and compiler options.");
}

static void say_timer(struct sct_work *work, const struct sct_evidence *evidence, double own) {
  const struct sct_profile *profile = evidence->profile;
  const struct sct_path *timer = &profile->paths.at[work->path];
  if (work->path == evidence->program) {
    sct_append(&work->text, "outside all timers");
  } else {
    sct_append(&work->text, "in ");
    sct_say_timer(&work->text, profile, work->path);
    if (timer->self < 0.99 * timer->time.sum) sct_append(&work->text, ", outside its children");
  }
  say_time(work, evidence, timer->self, timer->time.count);
  if (own < 0.9 * timer->self) sct_append(&work->text, ", with its waiting and file I/O");
  work->advice = sct_copy(
      profile->run.sampling_interval > 0
          ? "Look for work there that can be left out or done less often."
          : "To see what takes that time, put timers inside it, or sample it with sct run.");
}

static void say_largest(struct sct_work *work, const struct sct_evidence *evidence, double own) {
  const struct sct_profile *profile = evidence->profile;
  struct sct_detail function =
      longest_of(sct_functions_of(profile, &profile->paths.at[work->path], SCT_BY_LINE));
  bool has_timers = profile->paths.count > 1 || work->path != evidence->program;
  bool notable = function.time.all.count && function.time.all.sum >= NOTABLE_FUNCTION * own;
  if (function.time.all.count && (!has_timers || function.time.all.sum >= LEADING_FUNCTION * own)) {
    say_code(work, evidence, &function);
  } else if (has_timers) {
    say_timer(work, evidence, own);
    if (notable) work->place = sct_detail_label(&function, true);
    if (notable) sct_append(&work->text, ". Its longest function is %s", work->place);
  } else if (own < SCT_LEADING_SHARE * evidence->length * sct_measured_ranks(profile)) {
    free(work->text);
    work->text = sct_copy("Little of the run is work");
  } else {
    free(work->text);
    work->text = sct_format("The run took %s, and no timer or sample tells where",
                            sct_duration(evidence->length).text);
  }
}

struct sct_work sct_largest_work(const struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *own = own_work(evidence), most = 0;
  int path = -1;
  struct sct_detail kernel = {0};
  for (int i = 0; i < (int)profile->paths.count; i++) {
    const struct sct_path *timer = &profile->paths.at[i];
    if (!timer->time.count || timer->unstopped) continue;
    if (own[i] > most) most = own[i], path = i, kernel = (struct sct_detail){0};
    struct sct_detail launched =
        longest_of(sct_details_of_kind(&timer->details, SCT_KERNEL, SCT_BY_LINE));
    if (launched.time.all.sum > most) most = launched.time.all.sum, path = i, kernel = launched;
  }
  free(own);
  struct sct_work work = {.path = path};
  if (path < 0) {
    work.text = profile->paths.count
                    ? sct_format("The run took %s.", sct_duration(evidence->length).text)
                    : sct_copy("No timer ran.");
    return work;
  }
  work.text = sct_copy("The largest piece of work is ");
  if (kernel.time.all.count)
    say_code(&work, evidence, &kernel);
  else
    say_largest(&work, evidence, most);
  sct_append(&work.text, ".");
  return work;
}
