/* From a loss in a timer to the code in that timer that holds it. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/efficiency/efficiency.h"
#include "analysis/stacks/hot_path.h"
#include "profile/rank_classes.h"

#include <math.h>
#include <string.h>

/* Of a loss. A place with less is one of many, and naming it would mislead. */
static const double LEAST_PART = 0.4;
/* Of a function's imbalance. With less in any one callee, it is the root of the uneven code. */
static const double MOST_OF_IMBALANCE = 0.75;
/* Of a routine's time, and of its I/O. */
static const double LITTLE_ELSE = 0.8, NEARLY_ALL = 0.95;

static const char IN_IMBALANCE[] = "Samples put the largest part of the imbalance in",
                  IN_CALL_SITE[] = "The longest call site is in";

/* The seconds of the loss that lie in `detail`. */
static double part_of(const struct sct_loss *loss, const struct sct_detail *detail, int ranks) {
  const struct sct_spread *time = &detail->time.all;
  if (detail->kind == SCT_CALL_SITE) return time->sum / ranks;
  if (detail->kind == SCT_OPENMP_REGION) {
    double kept = sct_efficiency_of_region(detail)
                      .of[loss->cause == SCT_THREAD_IMBALANCE ? SCT_OPENMP_LOAD_BALANCE
                                                              : SCT_OPENMP_OVERHEAD];
    return isnan(kept) ? 0 : (1 - kept) * sct_spread_mean(time);
  }
  return sct_set_has(&loss->ranks, time->max_rank) ? time->max - time->sum / ranks : 0;
}

/* Samples count CPU time, which is less than the loss where ranks have to wait for their cores. */
static double share_on_a_core(const struct sct_profile *profile) {
  double running = sct_rank_metric(&profile->per_rank, SCT_CPU_TIME).sum,
         waiting = sct_rank_metric(&profile->per_rank, SCT_CORE_WAIT).sum;
  return running > 0 ? running / (running + waiting) : 1;
}

/* Whether the replay has found that evening out this function gains little. */
static bool is_acquitted(const struct sct_evidence *evidence, const struct sct_loss *loss,
                         const struct sct_code *code) {
  const char *name = code->name;
  bool is_tried = false;
  SCT_EACH (delay, evidence->profile->paths.at[loss->path].delays) {
    if (!loss->delay || delay->kind != SCT_FUNCTION_WORK || !name || delay->code.name != name)
      continue;
    if (delay->waiting >= LEAST_PART * loss->delay->waiting) return false;
    is_tried = true;
  }
  return is_tried;
}

static void name_place(const struct sct_evidence *evidence, struct sct_loss *loss,
                       enum sct_detail_kind kind, const char *sentence) {
  const struct sct_path *path = &evidence->profile->paths.at[loss->path];
  sct_details details = sct_details_of_kind(&path->details, kind, SCT_BY_LINE);
  const struct sct_detail *found = NULL;
  double most = 0, all = 0;
  SCT_EACH (detail, details) {
    double part = part_of(loss, detail,
                          evidence->groups.count > 1 ? detail->time.all.count : path->time.count);
    all += part;
    if (detail->rest || !(part > most)) continue;
    most = part;
    found = detail;
  }
  /* Samples are summed over threads, and a loss is not. */
  double whole = kind == SCT_FUNCTION
                     ? fmax(all, loss->seconds * share_on_a_core(evidence->profile))
                     : loss->seconds;
  if (found && !sct_is_unsampled_time(found) && !is_acquitted(evidence, loss, &found->code) &&
      most >= LEAST_PART * whole) {
    loss->place = sct_detail_label(found, true);
    sct_append(&loss->text, " %s %s.", sentence, loss->place);
  }
  free(details.at);
}

struct unevenness {
  const sct_number_set *slow;
  int ranks; /* of their group */
};

static double imbalance_in(const struct sct_frame *frame, const void *data) {
  const struct unevenness *of = data;
  const struct sct_spread *work = &frame->work.all;
  if (!work->count || !sct_set_has(of->slow, work->max_rank)) return 0;
  return fmax(0, work->max - work->sum / fmax(work->count, of->ranks));
}

static double mpi_in(const struct sct_frame *frame, const void *unused) {
  (void)unused;
  return frame->mpi;
}

static double io_in(const struct sct_frame *frame, const void *unused) {
  (void)unused;
  return frame->io;
}

/* Whether the loss has that function in its first words already. */
static bool is_subject(const struct sct_loss *loss, const struct sct_code *code) {
  return loss->delay && loss->delay->kind == SCT_FUNCTION_WORK && code->name &&
         code->name == loss->delay->code.name;
}

static void name_frame(const struct sct_evidence *evidence, struct sct_loss *loss,
                       const sct_frames *outline, int frame, const char *sentence) {
  loss->frame = frame;
  loss->place = sct_frame_in_words(evidence->profile, outline, frame);
  if (!is_subject(loss, &outline->at[frame].code))
    sct_append(&loss->text, " %s %s.", sentence, loss->place);
}

static bool is_main(const struct sct_frame *frame) {
  return frame->parent < 0 && frame->code.name && strcmp(frame->code.name, "main") == 0;
}

/* Where the replay has named some code, only that and its callees can. */
static bool may_hold(const struct sct_loss *loss, const sct_frames *outline, int frame) {
  if (!loss->delay || loss->delay->kind <= SCT_OWN_WORK) return true;
  while (frame >= 0 && !is_subject(loss, &outline->at[frame].code))
    frame = outline->at[frame].parent;
  return frame >= 0;
}

/* It names the root of the subtree in which the ranks differ, and not the largest leaf of that. */
static void place_imbalance(const struct sct_evidence *evidence, struct sct_loss *loss) {
  struct unevenness of = {&loss->ranks, evidence->profile->paths.at[loss->path].time.count};
  SCT_EACH (group, evidence->groups)
    if (loss->ranks.count && sct_set_has(&group->sum.ranks, loss->ranks.at->first))
      of.ranks = group->sum.time.count;
  struct sct_weighed_outline outline =
      sct_weigh_outline(&evidence->profile->paths.at[loss->path], imbalance_in, &of);
  /* Callers may be even although their callees are not. */
  int frame = -1;
  for (int i = 0; i < (int)outline.frames.count; i++)
    if (may_hold(loss, &outline.frames, i) &&
        (frame < 0 || outline.amounts[i] > outline.amounts[frame]))
      frame = i;
  if (frame >= 0) frame = sct_descend(&outline, frame, MOST_OF_IMBALANCE);
  if (frame >= 0 && is_main(&outline.frames.at[frame]))
    frame = sct_descend(&outline, frame, LEAST_PART);
  if (frame >= 0 && !is_acquitted(evidence, loss, &outline.frames.at[frame].code) &&
      outline.amounts[frame] >= LEAST_PART * loss->seconds * share_on_a_core(evidence->profile))
    name_frame(evidence, loss, &outline.frames, frame, IN_IMBALANCE);
  sct_weighed_outline_free(&outline);
}

static void place_communication(const struct sct_evidence *evidence, struct sct_loss *loss) {
  const struct sct_path *path = &evidence->profile->paths.at[loss->path];
  struct sct_weighed_outline outline = sct_weigh_outline(path, mpi_in, NULL);
  double least = LEAST_PART * loss->seconds * path->time.count;
  int frame = sct_hot_frame(&outline);
  while (frame >= 0 && outline.amounts[frame] < least) frame = outline.frames.at[frame].parent;
  const struct sct_frame *found = frame < 0 ? NULL : &outline.frames.at[frame];
  if (found && found->parent >= 0)
    name_frame(evidence, loss, &outline.frames, frame,
               found->kind == SCT_OPERATION_FRAME ? IN_CALL_SITE : "The largest part is under");
  else
    name_place(evidence, loss, SCT_CALL_SITE, IN_CALL_SITE);
  sct_weighed_outline_free(&outline);
}

/* The outermost routine that does little but I/O, or -1. One that is on all of the timer's stacks
 * gives way to its callee. */
static int routine_of_io(const struct sct_weighed_outline *outline) {
  const struct sct_frame *frames = outline->frames.at;
  double all = 0;
  SCT_EACH (frame, outline->frames) all += frame->parent < 0 ? sct_frame_seconds(frame) : 0;
  int found = -1;
  for (int at = -1; (at = sct_heaviest_child(outline, at)) >= 0;) {
    if (sct_owner_of_frame(&frames[at]) != SCT_OWN_CODE ||
        (found >= 0 && frames[at].io < NEARLY_ALL * frames[found].io))
      break;
    if (frames[at].io < LITTLE_ELSE * sct_frame_seconds(&frames[at])) continue;
    found = at;
    if (sct_frame_seconds(&frames[at]) < NEARLY_ALL * all) break;
  }
  return found;
}

static void place_io(const struct sct_evidence *evidence, struct sct_loss *loss) {
  struct sct_weighed_outline outline =
      sct_weigh_outline(&evidence->profile->paths.at[loss->path], io_in, NULL);
  int routine = routine_of_io(&outline), frame = routine >= 0 ? routine : sct_hot_frame(&outline);
  const struct sct_spread *time = frame < 0 ? NULL : &outline.frames.at[frame].time.all;
  if (time && (outline.frames.at[frame].parent >= 0 || outline.frames.at[frame].code.name) &&
      outline.amounts[frame] >= LEAST_PART * fmax(outline.total, loss->seconds)) {
    name_frame(evidence, loss, &outline.frames, frame, "The largest part is in");
    loss->text[strlen(loss->text) - 1] = '\0';
    if (routine >= 0)
      sct_append(&loss->text, ", which does little else and takes %s%s, %s of the run",
                 time->count > 1 ? "up to " : "", sct_duration(time->max).text,
                 sct_percent(time->max / evidence->length).text);
    sct_append(&loss->text, ".");
  }
  sct_weighed_outline_free(&outline);
}

static void place_idle_gpu(const struct sct_evidence *evidence, struct sct_loss *loss) {
  const struct sct_path *path = &evidence->profile->paths.at[loss->path];
  struct sct_weighed_outline outline = sct_weigh_outline(path, sct_work_in, NULL);
  int frame = sct_hot_frame(&outline);
  if (frame >= 0 && outline.amounts[frame] >=
                        LEAST_PART * fmax(outline.total, loss->seconds * path->time.count *
                                                             share_on_a_core(evidence->profile)))
    name_frame(evidence, loss, &outline.frames, frame, "The host is mostly in");
  sct_weighed_outline_free(&outline);
}

void sct_name_places(struct sct_evidence *evidence) {
  SCT_EACH (loss, evidence->losses) {
    if (loss->path < 0 || loss->is_explained || !evidence->profile->paths.at[loss->path].time.count)
      continue;
    if (loss->cause == SCT_IMBALANCE) place_imbalance(evidence, loss);
    if (loss->delay && loss->delay->kind > SCT_OWN_WORK && !loss->place)
      loss->place = sct_code_label(&loss->delay->code, true);
    if (loss->cause == SCT_IMBALANCE && !loss->place)
      name_place(evidence, loss, SCT_FUNCTION, IN_IMBALANCE);
    if (loss->cause == SCT_FILE_IO) place_io(evidence, loss);
    if (loss->cause == SCT_IDLE_GPU) place_idle_gpu(evidence, loss);
    if (loss->cause == SCT_THREAD_IMBALANCE || loss->cause == SCT_RUNTIME_OVERHEAD)
      name_place(evidence, loss, SCT_OPENMP_REGION, "The largest part is in the region in");
    if (loss->cause == SCT_DATA_TRANSFER || (loss->cause == SCT_WAITING_IN_TURN && !loss->delay) ||
        loss->cause == SCT_UNSPLIT_COMMUNICATION)
      place_communication(evidence, loss);
  }
}
