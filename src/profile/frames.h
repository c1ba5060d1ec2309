/* The call stacks inside one timer, as a tree. A frame's figures include those of its callees, so
 * a cold branch is folded into its parent just by leaving it out.
 *
 * As ranks record and merge them, functions and the places in them take turns. Naming turns the
 * places into lines and inlined functions. */
#ifndef SCT_PROFILE_FRAMES_H
#define SCT_PROFILE_FRAMES_H

#include "base/map.h"
#include "profile/details.h"

/* The numbers are in snapshots. */
enum sct_frame_kind {
  SCT_FUNCTION_FRAME,
  SCT_OPERATION_FRAME,
  SCT_FILE_FRAME,       /* calls that work on files */
  SCT_FORMATTING_FRAME, /* what such calls as fprintf spend outside the kernel */
  SCT_PLACE_FRAME,      /* an address in its parent */
};

/* Of all timers together. */
enum { SCT_MOST_FRAMES_KEPT = 2048, SCT_DEEPEST_FRAME = 1024 };

/* The function above stacks that could not be followed to their start. */
#define SCT_CUT_STACK "(cut stack)"

struct sct_frame {
  int parent;           /* which precedes it, or -1 */
  int kind;             /* enum sct_frame_kind */
  struct sct_code code; /* the line of a function is where most of its time is */
  const char *call_file;
  int call_line; /* from which its parent calls it, or 0 */
  bool inlined;
  uint64_t samples;    /* of all ranks */
  double calls, bytes; /* of an operation; estimates where a call site has several callers */
  /* Seconds, summed over ranks. A rank's threads share its time. */
  double computing, mpi, io;
  double formatting; /* the part of `io` outside the kernel, which only an outline works out */
  /* Rank by rank: the sum of those three, and `computing` alone. A process leaves them empty. */
  struct sct_ranking time, work;
};
typedef SCT_ARRAY(struct sct_frame) sct_frames;

static inline double sct_frame_seconds(const struct sct_frame *frame) {
  return frame->computing + frame->mpi + frame->io;
}

/* All zeros is an empty one. Free `index` when it is complete. */
struct sct_frame_builder {
  sct_frames frames;
  struct sct_map index;
};

enum sct_frame_joining {
  SCT_OF_OTHER_RANKS = 1,
  SCT_FROM_ANY_LINE = 2, /* the calls from all lines of the parent are one frame */
};

/* Adds `frame` to the child of `parent` that has the same code, or else as a new one, and gives
 * that. The code and the lines of the first stay. Equal strings must have equal addresses. */
int sct_frames_add(struct sct_frame_builder *builder, int parent, const struct sct_frame *frame,
                   int joining);

/* Adds the frames of other ranks. `from` may come from a damaged file. */
void sct_frames_merge(sct_frames *into, const sct_frames *from);

/* Depth first, and the longest of each frame's children first. */
void sct_frames_sort(sct_frames *frames);

/* Folds the branches that take no longer than that on any rank. */
void sct_frames_fold_up_to(sct_frames *frames, double seconds);

/* Folds the coldest branches of these trees, until SCT_MOST_FRAMES_KEPT are left. */
typedef SCT_ARRAY(sct_frames *) sct_frame_trees;
void sct_frames_trim(sct_frame_trees trees);

/* For people, to be freed: "solve", "[MPI_Wait]" or "libfoo.so+0x1a2b0". */
char *sct_frame_name(const struct sct_frame *frame);

#endif
