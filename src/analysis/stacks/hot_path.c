#include "analysis/stacks/hot_path.h"

#include <ctype.h>
#include <string.h>

/* Of a whole: a routine with so much of it says nothing on where in it to look. */
static const double NEARLY_ALL = 0.95;
/* Of a routine's time: with so much in one call, it does little else. */
static const double THIN = 0.9;

double sct_work_in(const struct sct_frame *frame, const void *unused) {
  (void)unused;
  return sct_owner_of_frame(frame) == SCT_LIBSCT_CODE ? 0 : frame->computing;
}

struct sct_weighed_outline sct_weigh_outline(const struct sct_path *path,
                                             sct_frame_measure *measure, const void *data) {
  struct sct_weighed_outline outline = {sct_outline_of(path, 0), .total = 0};
  outline.amounts = sct_alloc(outline.frames.count, sizeof *outline.amounts);
  SCT_EACH (frame, outline.frames) {
    double amount = outline.amounts[frame - outline.frames.at] = measure(frame, data);
    if (frame->parent < 0) outline.total += amount;
  }
  return outline;
}

void sct_weighed_outline_free(struct sct_weighed_outline *outline) {
  free(outline->frames.at);
  free(outline->amounts);
}

int sct_heaviest_child(const struct sct_weighed_outline *outline, int parent) {
  int found = -1;
  for (int i = parent + 1; i < (int)outline->frames.count; i++)
    if (outline->frames.at[i].parent == parent &&
        outline->amounts[i] > (found < 0 ? 0 : outline->amounts[found]))
      found = i;
  return found;
}

int sct_descend(const struct sct_weighed_outline *outline, int frame, double share) {
  for (;;) {
    int child = sct_heaviest_child(outline, frame);
    double whole = frame < 0 ? outline->total : outline->amounts[frame];
    if (child < 0 || !(outline->amounts[child] > share * whole)) return frame;
    frame = child;
  }
}

int sct_hot_frame(const struct sct_weighed_outline *outline) {
  int frame = sct_descend(outline, -1, 0.5), child = sct_heaviest_child(outline, frame);
  double *own = sct_own_amounts(outline);
  bool only_drives =
      child >= 0 && (frame < 0 || (outline->amounts[frame] >= NEARLY_ALL * outline->total &&
                                   sct_owner_of_frame(&outline->frames.at[frame]) == SCT_OWN_CODE &&
                                   outline->amounts[child] > own[frame]));
  free(own);
  return only_drives ? sct_descend(outline, child, 0.5) : frame;
}

bool sct_is_nameless_part(const sct_frames *outline, int frame) {
  const struct sct_frame *own = &outline->at[frame];
  return !own->code.name && own->kind == SCT_FUNCTION_FRAME && own->parent >= 0 &&
         outline->at[own->parent].code.object == own->code.object;
}

double *sct_own_amounts(const struct sct_weighed_outline *outline) {
  double *own = sct_alloc(outline->frames.count, sizeof *own);
  for (int frame = (int)outline->frames.count; frame-- > 0;) {
    int parent = outline->frames.at[frame].parent;
    own[frame] += outline->amounts[frame];
    if (parent < 0) continue;
    own[parent] -= outline->amounts[frame];
    if (sct_is_nameless_part(&outline->frames, frame)) own[parent] += own[frame], own[frame] = 0;
  }
  return own;
}

int sct_own_frame(const sct_frames *outline, int frame) {
  while (frame >= 0 && sct_owner_of_frame(&outline->at[frame]) != SCT_OWN_CODE)
    frame = outline->at[frame].parent;
  return frame;
}

static bool is_thin(const sct_frames *outline, int callee) {
  const struct sct_frame *frame = &outline->at[callee];
  return frame->parent >= 0 &&
         sct_frame_seconds(frame) >= THIN * sct_frame_seconds(&outline->at[frame->parent]);
}

/* As mpi_wrap, p_mpi and sendMpi are, and damping is not. */
static bool is_named_after_mpi(const char *name) {
  for (const char *at = name; (at = strcasestr(at, "mpi")); at++)
    if (at == name || !isalpha((unsigned char)at[-1]) ||
        (*at == 'M' && islower((unsigned char)at[-1])))
      return true;
  return false;
}

/* Whether it serves several callers, or is named after MPI. */
static bool is_general(const struct sct_profile *profile, const struct sct_code *code) {
  if (!code->name || is_named_after_mpi(code->name)) return code->name;
  const struct sct_code *caller = NULL;
  SCT_EACH (path, profile->paths)
    SCT_EACH (frame, path->frames) {
      if (frame->code.name != code->name || frame->parent < 0) continue;
      const struct sct_code *other = &path->frames.at[frame->parent].code;
      if (other->name == code->name) continue;
      if (caller && caller->name != other->name) return true;
      caller = other;
    }
  return false;
}

static bool has_caller(const sct_frames *outline, int frame) {
  int parent = outline->at[frame].parent;
  if (parent < 0 || sct_owner_of_frame(&outline->at[parent]) != SCT_OWN_CODE) return false;
  const char *name = outline->at[parent].code.name;
  return !name || strcmp(name, SCT_CUT_STACK) != 0;
}

/* Appends the caller of `callee`, with the line of that call. */
static void say_caller(char **text, const sct_frames *outline, int callee) {
  const struct sct_frame *frame = &outline->at[callee];
  struct sct_code caller = outline->at[frame->parent].code;
  if (frame->call_line) caller.file = frame->call_file, caller.line = frame->call_line;
  char *label = sct_code_label(&caller, true);
  sct_append(text, "%s%s", **text ? ", from " : "", label);
  free(label);
}

/* A helper from a header says little without the function that it has become a part of. */
static char *own_frame_in_words(const sct_frames *outline, int frame) {
  const struct sct_frame *own = &outline->at[frame], *host = own;
  while (host->inlined && host->parent >= 0) host = &outline->at[host->parent];
  char *text = sct_frame_label(own, true);
  if (host->code.file == own->code.file) return text;
  char *label = sct_frame_label(host, true);
  sct_append(&text, ", inlined into %s", label);
  free(label);
  return text;
}

char *sct_frame_in_words(const struct sct_profile *profile, const sct_frames *outline, int frame) {
  const struct sct_frame *frames = outline->at;
  int own = sct_own_frame(outline, frame), entry = frame;
  if (own == frame) return own_frame_in_words(outline, frame);
  while (frames[entry].parent != own) entry = frames[entry].parent;
  bool is_call = frames[frame].kind != SCT_FUNCTION_FRAME;
  char *text = is_call && (entry != frame || has_caller(outline, entry))
                   ? sct_copy("")
                   : sct_frame_label(&frames[frame], false);
  if (entry != frame) {
    char *label = sct_frame_label(&frames[entry], false);
    sct_append(&text, "%s%s", *text ? " under " : "", label);
    free(label);
  }
  if (!has_caller(outline, entry)) return text;
  say_caller(&text, outline, entry);
  /* A thin wrapper is seldom the place to change, so its caller is named too. */
  int wrapper = own;
  if (!is_thin(outline, entry) || !has_caller(outline, wrapper) ||
      !(is_call || is_general(profile, &frames[wrapper].code)))
    return text;
  for (int above; is_thin(outline, wrapper) &&
                  has_caller(outline, above = frames[wrapper].parent) &&
                  is_general(profile, &frames[above].code);)
    wrapper = above;
  say_caller(&text, outline, wrapper);
  return text;
}
