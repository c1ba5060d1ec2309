/* The call stacks in each timer. Where a run has them, they are the code in the tree. */
#include "analysis/stacks/outline.h"
#include "report/source.h"

#include <inttypes.h>

/* Of a caller's time. */
static const double NEARLY_ALL = 0.95;

static bool holds_nearly_all(const struct sct_frame *frame, double whole) {
  return sct_frame_seconds(frame) >= NEARLY_ALL * whole;
}

/* It only leads from its caller to another function. The last before a library stays. */
static bool is_link_of_chain(const sct_frames *outline, const struct sct_frame *frame,
                             double sampled) {
  const struct sct_frame *longest = frame + 1;
  return longest < outline->at + outline->count && longest->parent == frame - outline->at &&
         sct_owner_of_frame(longest) == sct_owner_of_frame(frame) &&
         holds_nearly_all(longest, sct_frame_seconds(frame)) &&
         holds_nearly_all(
             frame, frame->parent < 0 ? sampled : sct_frame_seconds(&outline->at[frame->parent]));
}

static bool is_in_verdict(const struct sct_diagnosis *diagnosis, int path, int frame) {
  const struct sct_loss *loss = diagnosis->verdict.loss;
  return (diagnosis->work.path == path && diagnosis->work.frame == frame) ||
         (loss && loss->path == path && loss->frame == frame);
}

/* A key tells a row from those of other callers, and is the same in other runs. */
static void name_row(struct sct_table *table, struct sct_table_row *row,
                     const struct sct_table_row *above, const struct sct_frame *frame,
                     bool with_line) {
  row->label = sct_keep_word(table->report, sct_frame_label(frame, with_line));
  row->parent = above ? above->key : NULL;
  row->key =
      sct_word(table->report, "%s #%016" PRIx64, row->label, above ? sct_hash_text(above->key) : 0);
  if (above && !with_line) row->prefix = sct_word(table->report, "%s >", above->label);
}

static void add_frames(struct sct_table *table, const struct sct_source *source,
                       const struct sct_path *path) {
  sct_frames outline = sct_outline_of(path, source->compared ? SCT_FROM_ANY_LINE : 0);
  size_t first = table->rows.count;
  double sampled = 0;
  SCT_EACH (frame, outline) sampled += frame->parent < 0 ? sct_frame_seconds(frame) : 0;
  SCT_EACH (frame, outline) {
    struct sct_code_of_timer code = {path,
                                     {.kind = SCT_CALL_SITE,
                                      .calls = (uint64_t)fmin(round(frame->calls), 0x1p62),
                                      .time = frame->time}};
    struct sct_table_row *row = sct_add_code_row(table, source, &code);
    name_row(table, row, frame->parent < 0 ? NULL : &table->rows.at[first + (size_t)frame->parent],
             frame, !source->compared);
    if (is_in_verdict(source->diagnosis, row->path, (int)(frame - outline.at)))
      row->weight = SCT_ALWAYS;
    else
      row->passed_over = is_link_of_chain(&outline, frame, sampled);
    double of_work = frame->computing / sct_frame_seconds(frame);
    /* A count of n samples is off by about the square root of n. */
    if (frame->samples)
      row->uncertainty = fmin(1, (double)frame->samples * source->profile->run.sampling_interval /
                                     sct_frame_seconds(frame)) /
                         sqrt((double)frame->samples);
    code.detail.time = frame->work;
    if (of_work >= 0.5) sct_put_balance_of_code(table, source, &code);
    sct_put(table, sct_size_column, frame->bytes > 0 ? ceil(frame->bytes / frame->calls) : NAN);
  }
  free(outline.at);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  if (!source->has_stacks) return;
  SCT_EACH (path, source->timers) {
    add_frames(table, source, *path);
    SCT_EACH (detail, (*path)->details)
      if (sct_is_unsampled_time(detail) && !source->compared)
        sct_add_code_row(table, source, &(struct sct_code_of_timer){*path, *detail})->marks = "?";
  }
  /* Cold branches are folded, and another build may inline what this one calls. */
  table->exhaustive = false;
}

const struct sct_table_type sct_stacks_table = {"stacks", "Call stack",
                                                SCT_IN_TREE | SCT_ONLY_COMPARED, fill};
