/* Losses that lie within a rank: file I/O, and the cost of measuring. */
#include "analysis/diagnosis/evidence.h"
#include "analysis/stacks/outline.h"

#include <math.h>
#include <string.h>

/* Of a timer's time, or of its I/O: less is not worth a word. */
static const double LARGE_PART = 0.1;

static void say_bytes(char **text, const sct_values *values) {
  double read = sct_amount_or(values, SCT_BYTES_READ, 0),
         written = sct_amount_or(values, SCT_BYTES_WRITTEN, 0);
  double time = sct_io_duration(values);
  if (time < (1 - SCT_DOMINANT_SHARE) * sct_amount_or(values, SCT_IO_DELAY, 0)) {
    sct_append(text, ", in which it waits for other threads that read or write");
    return;
  }
  if (!(read + written > 0)) {
    sct_append(text, ", in calls that move no data, such as open, close and fsync");
    return;
  }
  sct_append(text, ": %s %s", sct_quantity(read + written, "B").text,
             !written ? "read"
             : !read  ? "written"
                      : "read and written");
  if (time > 0)
    sct_append(text, " at %s a rank", sct_quantity((read + written) / time, "B/s").text);
}

/* What a timer's I/O spends outside the kernel. */
struct formatting {
  double share;        /* of its I/O */
  const char *library; /* that has most of it, if that is one such as HDF5 */
};

/* The library or function, if it is one that makes no text. */
static const char *binary_converter(const struct sct_frame *frame) {
  const char *name = frame->code.name;
  if (sct_owner_of_object(frame->code.object) == SCT_IO_CODE) return basename(frame->code.object);
  bool is_binary =
      name && sct_owner_of_frame(frame) == SCT_IO_CODE &&
      (strncmp(name, "xdr", 3) == 0 || strstr(name, "fwrite") || strstr(name, "fread"));
  return is_binary ? name : NULL;
}

static struct formatting formatting_in(const struct sct_path *path) {
  sct_frames outline = sct_outline_of(path, SCT_FROM_ANY_LINE);
  double io = 0, all = 0, in_libraries = 0, most = 0;
  const char *library = NULL;
  SCT_EACH (frame, outline) {
    if (frame->parent < 0) io += frame->io, all += frame->formatting;
    const char *converter = binary_converter(frame);
    if (!converter) continue;
    in_libraries += frame->formatting;
    if (frame->formatting > most) most = frame->formatting, library = converter;
  }
  free(outline.at);
  return (struct formatting){io > 0 ? all / io : 0, in_libraries > all / 2 ? library : NULL};
}

static const char *advice_on_io(struct formatting formatting, bool few) {
  if (formatting.share > 0.5)
    return formatting.library
               ? "Read and write less often, give that library larger pieces, or have it convert "
                 "and compress less."
               : "The time goes into converting text: use binary data in its place, or less of it.";
  return few ? "The other ranks wait for it: let all ranks do the I/O, or leave it to a server "
               "rank."
             : "Read and write less often and in larger pieces, or use a faster file system.";
}

static void explain_io(struct sct_loss *loss, const struct sct_profile *profile,
                       const struct sct_group *group) {
  const struct sct_spread *io = &group->times[loss->path].io;
  struct formatting formatting = formatting_in(&profile->paths.at[loss->path]);
  if (formatting.share <= 0.5) say_bytes(&loss->text, &profile->paths.at[loss->path].values);
  bool few = io->count && io->sum < io->max * group->sum.time.count / 1.5;
  if (few) {
    sct_set_add(&loss->ranks, io->max_rank, io->max_rank);
    sct_append(&loss->text, ", longest on ");
    sct_say_ranks(&loss->text, profile, &loss->ranks);
  }
  sct_append(&loss->text, ".");
  if (formatting.share > 0.99 && !formatting.library)
    sct_retitle_loss(loss, "Formatting text");
  else if (formatting.share >= LARGE_PART)
    sct_append(&loss->text, " Of that, %s is %s%s.", sct_percent(formatting.share).text,
               formatting.library ? "computing in " : "formatting",
               formatting.library ? formatting.library : "");
  loss->advice = sct_copy(advice_on_io(formatting, few));
}

static void diagnose_io(struct sct_evidence *evidence, const struct sct_group *group) {
  size_t count = evidence->profile->paths.count;
  double *own = sct_alloc(count, sizeof *own), weight = sct_group_weight(evidence, group);
  for (size_t i = 0; i < count; i++) own[i] = group->times[i].io.max * weight;
  for (size_t i = sct_add_losses(evidence, SCT_FILE_IO, own); i < evidence->losses.count; i++)
    explain_io(&evidence->losses.at[i], evidence->profile, group);
  free(own);
}

static bool reads_events(const struct sct_profile *profile) {
  SCT_EACH (metric, profile->metrics)
    if (metric->origin == SCT_FROM_EVENT) return true;
  return false;
}

static double timed_calls(const struct sct_path *timer) {
  return (double)timer->calls - sct_amount_or(&timer->values, SCT_UNTIMED_CALLS, 0);
}

static void diagnose_measurement(struct sct_evidence *evidence) {
  const struct sct_profile *profile = evidence->profile;
  double *cost = sct_alloc(profile->paths.count, sizeof *cost);
  int *most_called = sct_alloc(profile->paths.count, sizeof *most_called);
  for (int path = 0; path < (int)profile->paths.count; path++) {
    const struct sct_path *timer = &profile->paths.at[path];
    if (!timer->time.count) continue;
    /* Threads pay for their pairs side by side. */
    double threads = timer->slowest_thread >= 0 && timer->even_time > 0
                         ? fmax(1, timer->thread_time / timer->even_time)
                         : 1;
    int payer = timer->parent >= 0 ? timer->parent : path;
    if (!cost[payer] || timed_calls(timer) > timed_calls(&profile->paths.at[most_called[payer]]))
      most_called[payer] = path;
    cost[payer] += profile->run.pair_cost * timed_calls(timer) / timer->time.count / threads;
  }
  for (int path = 0; path < (int)profile->paths.count; path++) {
    if (cost[path] < evidence->least || cost[path] < LARGE_PART * profile->paths.at[path].time.max)
      continue;
    const struct sct_path *inner = &profile->paths.at[most_called[path]];
    struct sct_loss *loss =
        sct_add_loss(evidence, SCT_MEASUREMENT, path, fmin(cost[path], evidence->length));
    sct_append(&loss->text, ": ");
    sct_say_timer(&loss->text, profile, most_called[path]);
    sct_append(&loss->text, " is timed %s times, at %s each.",
               sct_grouped(timed_calls(inner) / inner->time.count).text,
               sct_duration(profile->run.pair_cost).text);
    loss->advice =
        sct_format("Move that timer out of its loop%s.",
                   reads_events(profile) ? ", or read events less often with SCT_EVENT_EVERY" : "");
  }
  free(most_called);
  free(cost);
}

void sct_diagnose_timers(struct sct_evidence *evidence) {
  SCT_EACH (group, evidence->groups) diagnose_io(evidence, group);
  diagnose_measurement(evidence);
}
