/* Which details and frames of call stacks become nodes, and their time on each rank. */
#include "analysis/efficiency/figures.h"
#include "analysis/stacks/outline.h"
#include "formats/cube/cube.h"

#include <math.h>

/* Of the run. A node takes a row of all threads, so smaller details go to "(others)". */
static const double LEAST_SHARE = 1e-3;

/* `place` is freed. */
static void add_detail(struct sct_cube *cube, struct sct_cube_detail detail, const char *mark,
                       char *place) {
  char *label = sct_format("%s: %s", mark, place);
  int index = sct_names_add(&cube->labels, label);
  detail.label = cube->labels.texts.at[index];
  *SCT_PUSH(cube->details) = detail;
  free(label);
  free(place);
}

/* The time of a frame that is too short stays in its caller. */
static void choose_frames(struct sct_cube *cube, int path, double least) {
  sct_frames outline = sct_outline_of(&cube->profile->paths.at[path], SCT_FROM_ANY_LINE);
  sct_frames_fold_up_to(&outline, least);
  int first = (int)cube->details.count;
  SCT_EACH (frame, outline)
    add_detail(cube,
               (struct sct_cube_detail){path, SCT_CUBE_STACKS,
                                        .caller = frame->parent < 0 ? -1 : first + frame->parent,
                                        .time = frame->time},
               "stack", sct_frame_label(frame, false));
  free(outline.at);
}

static void choose(struct sct_cube *cube, int path, enum sct_detail_kind kind, double least) {
  static const char *const marks[] = {[SCT_FUNCTION] = "sampled",
                                      [SCT_CALL_SITE] = "from",
                                      [SCT_OPENMP_REGION] = "region",
                                      [SCT_KERNEL] = "kernel",
                                      [SCT_LIBRARY] = "library"};
  sct_details details =
      sct_details_of_kind(&cube->profile->paths.at[path].details, kind, SCT_BY_LINE);
  SCT_EACH (detail, details) {
    detail->rest |= detail->time.all.max < least;
    if (detail->rest) detail->code = (struct sct_code){0};
    add_detail(cube,
               (struct sct_cube_detail){path, SCT_CUBE_DETAILS + (int)kind, .caller = -1,
                                        detail->operation, .time = detail->time},
               marks[kind], sct_detail_label(detail, kind != SCT_FUNCTION));
  }
  free(details.at);
}

void sct_cube_choose_details(struct sct_cube *cube) {
  double least = LEAST_SHARE * sct_run_length(cube->profile);
  for (int path = 0; path < (int)cube->profile->paths.count; path++) {
    for (int kind = 0; kind < SCT_DETAIL_KINDS; kind++) choose(cube, path, kind, least);
    choose_frames(cube, path, least);
  }
}

double sct_cube_detail_time(const struct sct_cube *cube, const struct sct_cube_detail *detail,
                            int rank) {
  if (cube->summed) return detail->time.all.sum;
  int named = detail->time.most.count;
  int others = cube->profile->run.ranks - named;
  double left = detail->time.all.sum;
  for (int i = 0; i < named; i++) {
    if (detail->time.most.at[i].rank == rank) return detail->time.most.at[i].time;
    left -= detail->time.most.at[i].time;
  }
  return others > 0 && detail->time.all.count > named ? fmax(0, left) / others : 0;
}
