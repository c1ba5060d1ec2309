#include "profile/profile.h"

#include <math.h>
#include <string.h>

static uint64_t hash_of(const struct sct_frame *frame, int joining) {
  const struct sct_code *code = &frame->code;
  uint64_t hash = sct_hash_pair((uintptr_t)code->object, (uintptr_t)code->name);
  hash = sct_hash_pair(hash, code->name ? (uintptr_t)code->unit : code->offset);
  if (joining & SCT_FROM_ANY_LINE) return hash;
  return sct_hash_pair(sct_hash_pair(hash, (uintptr_t)frame->call_file),
                       (unsigned)frame->call_line);
}

static void add_ranking(struct sct_ranking *into, const struct sct_ranking *from, int joining) {
  if (!from->all.count) return;
  if (joining & SCT_OF_OTHER_RANKS || !into->all.count)
    sct_ranking_add(into, from);
  else
    sct_ranking_add_part(into, from);
}

int sct_frames_add(struct sct_frame_builder *builder, int parent, const struct sct_frame *frame,
                   int joining) {
  uint64_t place = sct_map_pair(parent, frame->kind), hash = hash_of(frame, joining);
  int index = sct_map_get(&builder->index, place, hash);
  if (index < 0) {
    index = (int)builder->frames.count;
    *SCT_PUSH(builder->frames) = *frame;
    builder->frames.at[index].parent = parent;
    sct_map_put(&builder->index, place, hash, index);
    return index;
  }
  struct sct_frame *into = &builder->frames.at[index];
  /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds only frames that exist. */
  into->samples += frame->samples;
  into->calls += frame->calls;
  into->bytes += frame->bytes;
  into->computing += frame->computing;
  into->mpi += frame->mpi;
  into->io += frame->io;
  into->formatting += frame->formatting;
  add_ranking(&into->time, &frame->time, joining);
  add_ranking(&into->work, &frame->work, joining);
  return index;
}

/* Leaves out a frame whose parent cannot be one, with all below it. */
static void add_tree(struct sct_frame_builder *builder, const sct_frames *tree) {
  struct {
    int index, depth;
  } *added = sct_alloc(tree->count + 1, sizeof *added);
  added[0].index = -1;
  added[0].depth = 1;
  for (size_t i = 0; i < tree->count; i++) {
    size_t above = (size_t)tree->at[i].parent + 1;
    if (above > i || !added[above].depth || added[above].depth > SCT_DEEPEST_FRAME) continue;
    added[i + 1].index =
        sct_frames_add(builder, added[above].index, &tree->at[i], SCT_OF_OTHER_RANKS);
    added[i + 1].depth = added[above].depth + 1;
  }
  free(added);
}

void sct_frames_merge(sct_frames *into, const sct_frames *from) {
  if (!from->count) return;
  struct sct_frame_builder builder = {0};
  add_tree(&builder, into);
  add_tree(&builder, from);
  sct_map_free(&builder.index);
  free(into->at);
  *into = builder.frames;
}

/* Sums that differ only by the order of their terms are a tie. */
static int longest_first(const void *left, const void *right, const void *unused) {
  (void)unused;
  const struct sct_frame *a = left, *b = right;
  int order = SCT_ORDER(round(1e9 * sct_frame_seconds(b)), round(1e9 * sct_frame_seconds(a)));
  if (!order) order = strcmp(a->code.name ? a->code.name : "", b->code.name ? b->code.name : "");
  if (!order) order = SCT_ORDER(a->call_line, b->call_line);
  return order ? order : SCT_ORDER(a->code.offset, b->code.offset);
}

void sct_frames_sort(sct_frames *frames) {
  if (!frames->count) return;
  int *order = SCT_DEPTH_FIRST(*frames, longest_first, NULL);
  int *numbers = sct_alloc(frames->count, sizeof *numbers);
  sct_frames sorted = {0};
  for (size_t i = 0; i < frames->count; i++) {
    struct sct_frame frame = frames->at[order[i]];
    if (frame.parent >= 0) frame.parent = numbers[frame.parent];
    numbers[order[i]] = (int)i;
    *SCT_PUSH(sorted) = frame;
  }
  free(numbers);
  free(order);
  free(frames->at);
  *frames = sorted;
}

/* What is long on one rank of thousands must stay. */
static double heat_of(const struct sct_frame *frame) {
  return frame->time.all.count ? frame->time.all.max : sct_frame_seconds(frame);
}

static int hottest_first(const void *left, const void *right) {
  return SCT_ORDER(*(const double *)right, *(const double *)left);
}

/* Of the frames that are just as hot as `least`, `*ties` more are kept. */
static void keep_hot(sct_frames *tree, double least, size_t *ties) {
  enum { FOLDED = -2 };
  int *numbers = sct_alloc(tree->count, sizeof *numbers);
  size_t kept = 0;
  for (size_t i = 0; i < tree->count; i++) {
    struct sct_frame frame = tree->at[i];
    if (frame.parent >= 0) frame.parent = numbers[frame.parent];
    bool is_tie = heat_of(&frame) == least && *ties;
    numbers[i] = frame.parent != FOLDED && (heat_of(&frame) > least || is_tie) ? (int)kept : FOLDED;
    if (numbers[i] == FOLDED) continue;
    *ties -= is_tie;
    tree->at[kept++] = frame;
  }
  free(numbers);
  /* Thousands of timers must not each keep the room that they once needed. */
  sct_frames smaller = {0};
  if (kept) memcpy(SCT_EXTEND(smaller, kept), tree->at, kept * sizeof *tree->at);
  free(tree->at);
  *tree = smaller;
}

void sct_frames_fold_up_to(sct_frames *frames, double seconds) {
  keep_hot(frames, seconds, &(size_t){0});
}

void sct_frames_trim(sct_frame_trees trees) {
  SCT_ARRAY(double) heats = {0};
  SCT_EACH (tree, trees)
    SCT_EACH (frame, **tree) *SCT_PUSH(heats) = heat_of(frame);
  if (heats.count > SCT_MOST_FRAMES_KEPT) {
    SCT_SORT(heats, hottest_first);
    double least = heats.at[SCT_MOST_FRAMES_KEPT - 1];
    size_t ties = 0;
    for (size_t i = 0; i < SCT_MOST_FRAMES_KEPT; i++) ties += heats.at[i] == least;
    SCT_EACH (tree, trees) keep_hot(*tree, least, &ties);
  }
  free(heats.at);
}

char *sct_frame_name(const struct sct_frame *frame) {
  if (frame->kind == SCT_FILE_FRAME) return sct_copy("[file I/O]");
  if (frame->kind == SCT_FORMATTING_FRAME) return sct_copy("[formatting]");
  if (frame->kind == SCT_OPERATION_FRAME && frame->code.name)
    return sct_format("[%s]", frame->code.name);
  return sct_code_label(&frame->code, false);
}
