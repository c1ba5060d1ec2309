#include "naming/inlining.h"

static uint64_t key_of(const struct sct_code *place) {
  return sct_hash_pair((uintptr_t)place->object, place->hot_offset);
}

struct sct_code *sct_inlining_add(struct sct_inlining *inlining, const struct sct_code *place,
                                  int level) {
  sct_map_put(&inlining->by_place, key_of(place), (uint64_t)level, (int)inlining->functions.count);
  struct sct_code *function = SCT_PUSH(inlining->functions);
  *function = (struct sct_code){place->object, place->build_id, place->hot_offset,
                                place->hot_offset, .name = NULL};
  return function;
}

void sct_inlining_free(struct sct_inlining *inlining) {
  free(inlining->functions.at);
  sct_map_free(&inlining->by_place);
}

/* Where the children of a frame go, and from which line they are called. */
struct caller {
  int frame, line;
  const char *file;
  const struct sct_code *called; /* as the call names it, or NULL */
};

/* Whether the called function is missing from the stack, which has `frame` in its place. */
static bool has_jumped_on(const struct sct_code *called, const struct sct_frame *frame) {
  const struct sct_code *code = &frame->code;
  if (frame->kind != SCT_FUNCTION_FRAME) return called->offset;
  if (!code->object || code->name == called->name) return false;
  return code->object != called->object || (called->offset && code->offset != called->offset);
}

static struct caller add_callee(struct sct_frame_builder *named, struct caller caller,
                                struct sct_frame frame) {
  if (caller.called && has_jumped_on(caller.called, &frame)) {
    struct sct_frame entry = frame;
    entry.kind = SCT_FUNCTION_FRAME;
    entry.calls = entry.bytes = 0;
    entry.code = *caller.called;
    if (!entry.code.offset)
      entry.code.object = frame.code.object, entry.code.build_id = frame.code.build_id;
    entry.call_file = caller.file, entry.call_line = caller.line;
    caller = (struct caller){.frame = sct_frames_add(named, caller.frame, &entry, 0)};
  }
  if (caller.line) frame.call_file = caller.file, frame.call_line = caller.line;
  return (struct caller){.frame = sct_frames_add(named, caller.frame, &frame, 0)};
}

static struct caller add_place(struct sct_frame_builder *named, struct caller caller,
                               struct sct_frame place, const struct sct_inlining *inlining) {
  uint64_t key = key_of(&place.code);
  place.kind = SCT_FUNCTION_FRAME;
  place.inlined = true;
  for (uint64_t level = 0;; level++) {
    caller.file = place.code.file;
    caller.line = place.code.line;
    int inlined = sct_map_get(&inlining->by_place, key, level);
    if (inlined < 0) break;
    place.code = inlining->functions.at[inlined];
    caller = add_callee(named, caller, place);
  }
  int called = sct_map_get(&inlining->by_place, key, (uint64_t)SCT_CALLED);
  if (called >= 0) caller.called = &inlining->functions.at[called];
  return caller;
}

void sct_expand_places(sct_frames *frames, const struct sct_inlining *inlining) {
  if (!frames->count) return;
  struct sct_frame_builder named = {0};
  struct caller *callers = sct_alloc(frames->count + 1, sizeof *callers);
  callers[0].frame = -1;
  SCT_EACH (frame, *frames) {
    struct caller caller = callers[frame->parent + 1];
    callers[frame - frames->at + 1] = frame->kind == SCT_PLACE_FRAME
                                          ? add_place(&named, caller, *frame, inlining)
                                          : add_callee(&named, caller, *frame);
  }
  free(callers);
  sct_map_free(&named.index);
  free(frames->at);
  *frames = named.frames;
  sct_frames_sort(frames);
}
