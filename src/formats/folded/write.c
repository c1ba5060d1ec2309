/* Folded stacks, as flame-graph tools read them: a line for each stack, with its own time. */
#include "base/text.h"
#include "formats/table.h"

#include <math.h>
#include <string.h>

struct folding {
  FILE *out;
  SCT_ARRAY(char *) names; /* of the stack, from the outermost timer */
};

/* `name` is freed. The format has no way to quote its separator. */
static void enter(struct folding *folding, size_t depth, char *name) {
  SCT_EACH (left, folding->names)
    if (left >= folding->names.at + depth) free(*left);
  if (folding->names.count > depth) folding->names.count = depth;
  for (char *at = name; (at = strchr(at, ';'));) *at = ',';
  *SCT_PUSH(folding->names) = name;
}

static void print_line(const struct folding *folding, double seconds) {
  if (!(seconds >= 0.5e-6)) return;
  SCT_EACH (name, folding->names) {
    if (name > folding->names.at) fputc(';', folding->out);
    sct_text_print(folding->out, *name, 0);
  }
  fprintf(folding->out, " %.0f\n", round(1e6 * seconds));
}

/* A function's calls from all lines are one. Without stacks, a timer still has its operations. */
static sct_frames frames_of(const struct sct_path *path) {
  struct sct_frame_builder joined = {0};
  int *numbers = sct_alloc(path->frames.count + 1, sizeof *numbers);
  numbers[0] = -1;
  SCT_EACH (frame, path->frames)
    numbers[frame - path->frames.at + 1] =
        sct_frames_add(&joined, numbers[frame->parent + 1], frame, SCT_FROM_ANY_LINE);
  if (!path->frames.count)
    SCT_EACH (operation, path->operations)
      *SCT_PUSH(joined.frames) = (struct sct_frame){
          -1, SCT_OPERATION_FRAME, .code.name = operation->name, .mpi = operation->time.sum};
  free(numbers);
  sct_map_free(&joined.index);
  sct_frames_sort(&joined.frames);
  return joined.frames;
}

static void print_timer(struct folding *folding, const struct sct_path *path) {
  sct_frames frames = frames_of(path);
  struct {
    double in_callees;
    size_t depth;
  } *of = sct_alloc(frames.count + 1, sizeof *of); /* by the number of a frame plus 1 */
  of[0].depth = folding->names.count;
  SCT_EACH (frame, frames) of[frame->parent + 1].in_callees += sct_frame_seconds(frame);
  print_line(folding, path->self - of[0].in_callees);
  SCT_EACH (frame, frames) {
    size_t depth = of[frame->parent + 1].depth;
    of[frame - frames.at + 1].depth = depth + 1;
    enter(folding, depth,
          frame->kind == SCT_OPERATION_FRAME ? sct_code_label(&frame->code, false)
                                             : sct_frame_name(frame));
    if (frame->code.unit)
      sct_append(&folding->names.at[depth], " (%s)", basename(frame->code.unit));
    print_line(folding, sct_frame_seconds(frame) - of[frame - frames.at + 1].in_callees);
  }
  free(of);
  free(frames.at);
}

bool sct_write_folded(const struct sct_view *view, FILE *out) {
  const struct sct_profile *profile = view->profile;
  struct folding folding = {out, {0}};
  int *order = sct_path_order(profile, SCT_BY_CREATION);
  for (size_t i = 0; i < profile->paths.count; i++) {
    const struct sct_path *path = &profile->paths.at[order[i]];
    if (path->context && path->parent < 0)
      enter(&folding, 0, sct_copy(profile->contexts.at[path->context].name));
    enter(&folding, (size_t)path->depth + (path->context != 0), sct_copy(path->name));
    if (path->time.count) print_timer(&folding, path);
  }
  SCT_EACH (own, folding.names) free(*own);
  free((void *)folding.names.at);
  free(order);
  return true;
}
