#include "analysis/stacks/outline.h"

#include <math.h>
#include <string.h>

enum sct_owner sct_owner_of_frame(const struct sct_frame *frame) {
  if (frame->kind == SCT_OPERATION_FRAME) return SCT_MPI_CODE;
  if (frame->kind == SCT_FILE_FRAME || frame->kind == SCT_FORMATTING_FRAME) return SCT_IO_CODE;
  return sct_owner_of(&frame->code);
}

/* What has become of one of the timer's frames. */
struct fate {
  enum sct_owner owner;
  enum sct_owner charged;    /* to I/O or to MPI, if it or a caller is of those; else its own */
  double formatting, in_mpi; /* the parts of its computing that are such */
  double in_mpi_io;          /* the part of its time in operations that works on files */
  double formatting_calls;   /* the part of its calls on files that formats */
  double in_callees, callees_computing, callees_yielding;
  uint64_t callees_samples;
  bool interprets; /* it is an interpreter's, or part of a runtime that this calls */
  bool imports;    /* it or a caller imports a module */
  int shown;       /* the frame of the outline that its callees go under, or -1 */
  bool is_start;   /* only the code that starts a process or a thread leads to it */
};

static bool is_io_or_mpi(enum sct_owner owner) {
  return owner == SCT_IO_CODE || owner == SCT_MPI_CODE;
}

static bool has_name(const struct sct_frame *frame, const char *start) {
  const char *name = frame->code.name;
  return name && strncmp(name + strspn(name, "_"), start, strlen(start)) == 0;
}

/* By the number of a frame plus 1, so that the first is above all. To be freed. */
static struct fate *fates_of(const sct_frames *frames) {
  struct fate *fates = sct_alloc(frames->count + 1, sizeof *fates);
  fates[0] = (struct fate){.shown = -1, .is_start = true};
  SCT_EACH (frame, *frames) {
    struct fate *fate = &fates[frame - frames->at + 1], *above = &fates[frame->parent + 1];
    fate->owner = sct_owner_of_frame(frame);
    fate->interprets = fate->owner == SCT_INTERPRETER_CODE ||
                       (above->interprets && fate->owner == SCT_RUNTIME_CODE);
    fate->imports =
        above->imports || (fate->interprets && has_name(frame, "PyImport_ImportModule"));
    fate->charged = is_io_or_mpi(above->charged) ? above->charged : fate->owner;
  }
  for (size_t i = frames->count; i-- > 0;) {
    const struct sct_frame *frame = &frames->at[i];
    struct fate *fate = &fates[i + 1], *above = &fates[frame->parent + 1];
    if (fate->charged == SCT_IO_CODE) fate->formatting = frame->computing;
    if (fate->charged == SCT_MPI_CODE) fate->in_mpi = frame->computing;
    if (frame->kind == SCT_OPERATION_FRAME && has_name(frame, "MPI_File_"))
      fate->in_mpi_io = frame->mpi;
    above->in_mpi_io += fate->in_mpi_io;
    above->formatting += fate->formatting;
    above->in_callees += sct_frame_seconds(frame);
    above->callees_computing += frame->computing;
    above->callees_samples += frame->samples;
    if (has_name(frame, "sched_yield")) above->callees_yielding += frame->computing;
    above->in_mpi += fate->in_mpi;
    above->formatting_calls += fate->formatting_calls +=
        frame->kind == SCT_FORMATTING_FRAME ? frame->io : 0;
  }
  return fates;
}

sct_frames sct_formatting_frames(const struct sct_path *path) {
  struct fate *fates = fates_of(&path->frames);
  sct_frames found = {0};
  SCT_EACH (frame, path->frames)
    if (fates[frame - path->frames.at + 1].charged == SCT_IO_CODE &&
        fates[frame->parent + 1].charged != SCT_IO_CODE && frame->work.all.count)
      *SCT_PUSH(found) = *frame;
  free(fates);
  return found;
}

/* The entry of a stripped executable has no name. */
static bool starts_process(const struct sct_frame *frame) {
  const char *name = frame->code.name;
  return frame->parent < 0 && (name ? strcmp(name, "_start") == 0 : frame->code.object != NULL);
}

/* As an OpenMP region's body is, or the cold part of a function. */
static bool is_part_of(const struct sct_frame *frame, const struct sct_frame *caller) {
  return frame->kind == SCT_FUNCTION_FRAME && frame->code.name &&
         frame->code.name == caller->code.name && frame->code.object == caller->code.object &&
         frame->code.unit == caller->code.unit;
}

static bool is_hidden(const struct sct_frame *frame, const struct fate *fate,
                      const struct fate *above) {
  if (frame->kind != SCT_FUNCTION_FRAME) return frame->kind == SCT_PLACE_FRAME;
  /* A team of one thread runs its region as a callee. */
  if (fate->is_start || has_name(frame, "GOMP_parallel")) return true;
  /* An offset tells nothing on the way to a callee. */
  if (fate->owner == SCT_OWN_CODE && !frame->code.name)
    return fate->in_callees > sct_frame_seconds(frame) / 2;
  if (above->shown < 0 || above->interprets) return false;
  if (fate->owner > SCT_SOLVER_CODE && above->owner > SCT_SOLVER_CODE) return true;
  /* A solver's stripped insides say as little as those of any library. */
  return fate->owner == SCT_SOLVER_CODE && above->owner == SCT_SOLVER_CODE && !frame->code.name;
}

/* The threads of OpenBLAS spin while they wait for work. */
static double spinning_in(const struct sct_frame *frame, const struct fate *fate) {
  return has_name(frame, "blas_thread_server")
             ? frame->computing - fate->callees_computing + fate->callees_yielding
             : 0;
}

/* An interpreter's functions say nothing of the script, and hide the compiled code that it calls.
 * So each leaves only its own time, and all that is one frame. */
static void add_interpreting(struct sct_frame_builder *outline, int parent,
                             const struct sct_frame *frame, const struct fate *fate) {
  struct sct_frame own = {.code.name = sct_interpreter,
                          .samples = frame->samples - (uint64_t)fmin((double)frame->samples,
                                                                     (double)fate->callees_samples),
                          .computing = frame->computing - fate->callees_computing,
                          .work = frame->work};
  if (!(own.computing > 0 && frame->computing > 0) || is_io_or_mpi(fate->charged)) return;
  sct_ranking_scale(&own.work, own.computing / frame->computing);
  own.time = own.work;
  sct_frames_add(outline, parent, &own, SCT_FROM_ANY_LINE);
}

static struct sct_frame as_shown(struct sct_frame frame, const struct fate *fate) {
  double moved = fmin(fate->formatting + fate->in_mpi + spinning_in(&frame, fate), frame.computing);
  if (moved > 0) sct_ranking_scale(&frame.work, 1 - moved / frame.computing);
  frame.computing -= moved;
  frame.mpi += fate->in_mpi;
  frame.mpi -= fate->in_mpi_io;
  frame.io += fate->formatting + fate->in_mpi_io;
  frame.formatting = fate->formatting + fate->formatting_calls;
  if (fate->owner == SCT_LIBSCT_CODE)
    frame.code = (struct sct_code){.name = sct_measuring}, frame.call_file = NULL,
    frame.call_line = 0;
  else if (fate->owner != SCT_OWN_CODE && !frame.code.name)
    frame.code.offset = 0; /* so that they are one frame, which their library names */
  return frame;
}

/* With all that the modules do as they are loaded. */
static void add_importing(struct sct_frame_builder *outline, int parent,
                          const struct sct_frame *frame, const struct fate *fate) {
  struct sct_frame shown = as_shown(*frame, fate);
  shown.code = (struct sct_code){.name = sct_importing};
  shown.call_file = NULL, shown.call_line = 0;
  sct_frames_add(outline, parent, &shown, SCT_FROM_ANY_LINE);
}

/* A function with too few samples is chance, unless it has made calls that were measured. */
static void drop_chance(sct_frames *outline) {
  SCT_EACH (frame, *outline)
    if (frame->samples && frame->samples < SCT_LEAST_SAMPLES && !(frame->mpi + frame->io > 0))
      *frame = (struct sct_frame){.parent = frame->parent};
  sct_frames_fold_up_to(outline, 0);
}

sct_frames sct_outline_of(const struct sct_path *path, int joining) {
  if (!path->frames.count) return (sct_frames){0};
  struct fate *fates = fates_of(&path->frames);
  struct sct_frame_builder outline = {0};
  SCT_EACH (frame, path->frames) {
    struct fate *fate = &fates[frame - path->frames.at + 1], *above = &fates[frame->parent + 1];
    fate->is_start =
        above->is_start && frame->kind == SCT_FUNCTION_FRAME &&
        (fate->owner == SCT_RUNTIME_CODE || (fate->owner == SCT_OWN_CODE && starts_process(frame)));
    fate->shown = above->shown;
    if (fate->imports && !above->imports) add_importing(&outline, above->shown, frame, fate);
    if (fate->interprets && !fate->imports) add_interpreting(&outline, above->shown, frame, fate);
    if (fate->interprets || fate->imports) continue;
    struct sct_frame *caller = above->shown < 0 ? NULL : &outline.frames.at[above->shown];
    if (caller && is_part_of(frame, caller)) {
      if (sct_frame_seconds(frame) > sct_frame_seconds(caller) / 2 && frame->code.line)
        caller->code.file = frame->code.file, caller->code.line = frame->code.line;
      continue;
    }
    if (is_hidden(frame, fate, above)) continue;
    struct sct_frame shown = as_shown(*frame, fate);
    /* Only a line of the program's own is of use. */
    if (above->owner != SCT_OWN_CODE) shown.call_file = NULL, shown.call_line = 0;
    fate->shown = sct_frames_add(&outline, above->shown, &shown,
                                 fate->owner == SCT_OWN_CODE ? SCT_FROM_ANY_LINE : joining);
  }
  free(fates);
  sct_map_free(&outline.index);
  drop_chance(&outline.frames);
  sct_frames_sort(&outline.frames);
  return outline.frames;
}

char *sct_frame_label(const struct sct_frame *frame, bool with_line) {
  if (sct_owner_of_frame(frame) == SCT_OWN_CODE) return sct_code_label(&frame->code, with_line);
  char *label = !frame->code.name && frame->code.object ? sct_copy(basename(frame->code.object))
                                                        : sct_frame_name(frame);
  if (with_line && frame->call_file && frame->call_line)
    sct_append(&label, " (%s:%d)", basename(frame->call_file), frame->call_line);
  return label;
}
