/* The largest piece of work, with the figures that the tree of the report has for it. */
#include "analysis/diagnosis/routines.h"
#include "analysis/efficiency/figures.h"
#include "analysis/stacks/hot_path.h"

#include <math.h>
#include <string.h>

/* Of a timer's work: a function with less is one of many, and from the second on it is the work. */
static const double NOTABLE_FUNCTION = 0.05, LEADING_FUNCTION = 0.5;
/* Of the work at the end of the hot path. */
static const double SCATTERED = 1.25, NOTABLE_CALLEE = 0.1, CLOSE_SECOND = 0.6;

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
        !sct_is_sampled_libsct(detail) && sct_owner_of(&detail->code) != SCT_IO_CODE &&
        detail->time.all.sum > longest.time.all.sum)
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

/* A function or a kernel. Its count of ranks is 0 if there is none. */
struct piece {
  char *label;
  char *inner; /* where the hot path would go on below it, or NULL */
  int frame;
  struct sct_spread time;
  double work; /* the part of time.sum that is neither waiting nor I/O */
  enum sct_owner owner;
  bool is_kernel;
  char *second; /* another function that takes nearly as long, with its time; or NULL */
};

static struct piece piece_of(const struct sct_detail *code) {
  return (struct piece){
      sct_detail_label(code, true),         NULL, -1, code->time.all, code->time.all.sum,
      .is_kernel = code->kind == SCT_KERNEL};
}

static bool has_several_callers(const sct_frames *outline, const struct sct_code *code) {
  int callers = 0;
  SCT_EACH (frame, *outline) callers += code->name && frame->code.name == code->name;
  return callers > 1 && sct_owner_of(code) == SCT_OWN_CODE;
}

static bool lies_in(const sct_frames *outline, int frame, int other) {
  while (frame > other) frame = outline->at[frame].parent;
  return frame == other;
}

/* The frame with most work of its own that is not on the way to `hot`, nor below it; or -1. */
static int longest_beside(const sct_frames *outline, const double *own, int hot) {
  int longest = -1;
  for (int frame = 0; frame < (int)outline->count; frame++)
    if (own[frame] > (longest < 0 ? 0 : own[longest]) && !lies_in(outline, frame, hot) &&
        !lies_in(outline, hot, frame))
      longest = frame;
  return longest;
}

/* The last on the hot path from `callee` that has a name, as an offset says little. */
static int named_end_of(const struct sct_weighed_outline *outline, int callee) {
  int end = sct_descend(outline, callee, 0.5);
  while (end != callee && !outline->frames.at[end].code.name) end = outline->frames.at[end].parent;
  return end;
}

/* The hot path takes the larger half at each step, and so may pass a longer function by. */
static struct piece longest_frame(const struct sct_profile *profile,
                                  const struct sct_weighed_outline *outline, int hot) {
  const sct_frames *frames = &outline->frames;
  double *own = sct_own_amounts(outline);
  int other = longest_beside(frames, own, hot);
  if (other >= 0 && own[other] > outline->amounts[other] / 2 &&
      outline->amounts[other] > outline->amounts[hot])
    other = longest_beside(frames, own, hot = other);
  const struct sct_frame *frame = &frames->at[hot];
  struct piece piece = {sct_frame_in_words(profile, frames, hot), .frame = hot, frame->time.all,
                        frame->computing, sct_owner_of_frame(frame)};
  int callee = sct_heaviest_child(outline, hot);
  if (piece.owner == SCT_OWN_CODE && callee >= 0 &&
      outline->amounts[callee] >= NOTABLE_CALLEE * piece.work) {
    callee = named_end_of(outline, callee);
    if (!sct_is_nameless_part(frames, callee))
      piece.inner = sct_frame_in_words(profile, frames, callee);
  }
  if (other >= 0 && own[other] >= CLOSE_SECOND * piece.work &&
      outline->amounts[other] <= piece.work &&
      frames->at[other].time.all.count == frame->time.all.count) {
    piece.second = sct_frame_in_words(profile, frames, other);
    sct_append(&piece.second, ": %s",
               sct_duration(outline->amounts[other] / frames->at[other].time.all.count).text);
  }
  free(own);
  return piece;
}

static void piece_free(struct piece piece) {
  free(piece.label);
  free(piece.inner);
  free(piece.second);
}

/* The end of the hot path, unless a function that is called from many places takes longer. */
static struct piece longest_function(const struct sct_profile *profile,
                                     const struct sct_path *timer) {
  struct sct_detail alone = longest_of(sct_functions_of(profile, timer, SCT_BY_LINE));
  struct sct_weighed_outline outline = sct_weigh_outline(timer, sct_work_in, NULL);
  int hot = sct_hot_frame(&outline);
  struct piece piece = hot < 0 ? piece_of(&alone) : longest_frame(profile, &outline, hot);
  if (hot >= 0 && has_several_callers(&outline.frames, &alone.code) &&
      alone.time.all.sum > SCATTERED * piece.work) {
    piece_free(piece);
    piece = piece_of(&alone);
  }
  sct_weighed_outline_free(&outline);
  return piece;
}

static const char *advice_on(const struct piece *code) {
  if (code->is_kernel)
    return "Launch that kernel less often, or tune it with a kernel profiler such as Nsight "
           "Compute.";
  if (strcmp(code->label, sct_importing) == 0)
    return "Import fewer modules; python -X importtime lists them. A longer run pays only once.";
  if (code->owner == SCT_INTERPRETER_CODE)
    return "That is Python code, in the script or its modules, and python -m cProfile tells which. "
           "Call it less often, or on whole arrays.";
  if (code->owner == SCT_SOLVER_CODE)
    return "Solve less often or less exactly, or try other settings of that solver.";
  return code->owner == SCT_OWN_CODE
             ? "Check the settings that decide how often that code runs and how much it does; then "
               "its algorithm, memory access and compiler options."
             : "Call that library less often or on larger pieces, or link a faster one.";
}

/* The label becomes the work's. */
static void say_code(struct sct_work *work, const struct sct_evidence *evidence,
                     struct piece code) {
  work->place = code.label;
  work->frame = code.frame;
  work->is_code = true;
  sct_append(&work->text, "%s%s%s", code.is_kernel ? "the GPU kernel " : "", work->place,
             code.inner ? " with its callees" : "");
  if (work->path != evidence->program) {
    sct_append(&work->text, code.is_kernel ? ", launched in " : " in ");
    sct_say_timer(&work->text, evidence->profile, work->path);
  }
  bool does_more = code.work < 0.9 * code.time.sum;
  say_time(work, evidence, does_more ? code.work : code.time.sum, code.time.count);
  if (does_more) sct_append(&work->text, ", without its waiting and file I/O");
  if (code.inner) sct_append(&work->text, ". Its longest callee is %s", code.inner);
  if (code.second) work->second = sct_format(" Next comes %s.", code.second);
  work->advice = sct_copy(advice_on(&code));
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
  struct piece function = longest_function(profile, &profile->paths.at[work->path]);
  bool has_timers = profile->paths.count > 1 || work->path != evidence->program;
  if (function.time.count && (!has_timers || function.work >= LEADING_FUNCTION * own)) {
    say_code(work, evidence, function);
  } else if (has_timers) {
    say_timer(work, evidence, own);
    if (function.time.count && function.work >= NOTABLE_FUNCTION * own) {
      work->place = function.label;
      work->frame = function.frame;
      sct_append(&work->text, ". Its longest function is %s", work->place);
    }
  } else if (own < SCT_LEADING_SHARE * evidence->length * sct_measured_ranks(profile)) {
    free(work->text);
    work->text = sct_copy("Little of the run is work");
  } else {
    free(work->text);
    work->text = sct_format("The run took %s, and no timer or sample tells where",
                            sct_duration(evidence->length).text);
  }
  if (work->place) function.label = NULL;
  piece_free(function);
}

/* For one whose callers each see only a part of its work. */
static void say_scattered(struct sct_work *work, const struct sct_evidence *evidence,
                          const struct sct_routine *routine) {
  work->path = routine->path;
  sct_append(&work->text, "in ");
  sct_say_routine(&work->text, evidence, routine);
  say_time(work, evidence, routine->work, sct_measured_ranks(evidence->profile));
  work->advice = sct_copy("Look for work there that can be left out or done less often.");
}

/* Timers split up a cause, as into a forward and a backward transform. */
static void say_second_routine(struct sct_work *work, const struct sct_evidence *evidence,
                               const sct_routines *all) {
  const struct sct_profile *profile = evidence->profile;
  const char *first = profile->paths.at[work->path].name;
  SCT_EACH (routine, *all) {
    if (profile->paths.at[routine->path].name == first || routine->path == evidence->program)
      continue;
    double seconds = routine->work / sct_measured_ranks(profile);
    if (seconds < CLOSE_SECOND * work->seconds || seconds < SCT_LEADING_SHARE * evidence->length)
      return;
    free(work->second);
    work->second = sct_copy(" Much is also in ");
    sct_say_routine(&work->second, evidence, routine);
    sct_append(&work->second, ": %s.", sct_duration(seconds).text);
    return;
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
    /* Kernels that run side by side share their time. */
    double in_kernels = sct_amount_or(&timer->values, SCT_GPU_TIME, 0),
           busy = sct_amount_or(&timer->values, SCT_GPU_BUSY, in_kernels);
    if (busy < 0.9 * in_kernels) sct_ranking_scale(&launched.time, busy / in_kernels);
    if (launched.time.all.sum > most) most = launched.time.all.sum, path = i, kernel = launched;
  }
  sct_routines all = sct_routines_of(profile, own);
  free(own);
  struct sct_work work = {.path = path, .frame = -1};
  if (path < 0) {
    free(all.at);
    work.text = profile->paths.count
                    ? sct_format("The run took %s.", sct_duration(evidence->length).text)
                    : sct_copy("No timer ran.");
    return work;
  }
  work.text = sct_copy("The largest piece of work is ");
  if (kernel.time.all.count)
    say_code(&work, evidence, piece_of(&kernel));
  else if (all.count && all.at->work > SCATTERED * most)
    say_scattered(&work, evidence, all.at);
  else
    say_largest(&work, evidence, most);
  if (!kernel.time.all.count) say_second_routine(&work, evidence, &all);
  free(all.at);
  sct_append(&work.text, ".");
  return work;
}
