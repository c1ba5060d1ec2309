/* Joins the threads' trees of tallies into one tree of frames for each path. */
#include "core/capture/parts.h"

#include "core/sampling/stacks.h"
#include "profile/owners.h"

#include <math.h>

/* Samples that lie so close share a place, which keeps a long inlined loop from being folded. */
enum { BYTES_PER_PLACE = 32 };

/* What has become of one tally. */
struct node {
  const struct sct_tally *tally;
  int path;
  int frame;     /* that has its own samples or calls, or -1 */
  int callees;   /* the frame that its children go under, or -1 */
  int group;     /* of its region, or of the call site of its operation; or -1 */
  int file_call; /* the node of the call that it, or else its children, are inside; or -1 */
  bool in_file_call;
  bool enters_region; /* only the OpenMP runtime lies between it and a region's mark */
  double formatting;  /* of a call on files: the seconds that samples found outside the kernel */
};

/* What all stacks found in one region, or at one call site. */
struct group {
  const struct sct_tally *tally;
  double seconds, calls;
  double in_mpi; /* of a region */
};

struct stacks {
  struct sct_capture_state *capture;
  SCT_ARRAY(struct node) nodes;
  SCT_ARRAY(struct group) groups;
  SCT_ARRAY(struct sct_frame_builder) trees; /* by path */
  struct sct_map by_tally, owners;
};

static bool is_call(const struct sct_tally *tally) {
  return tally->key.variant <= SCT_OPERATION_CALL;
}

static double seconds_in(const struct stacks *stacks, const struct sct_tally *tally) {
  return sct_tally_sum(tally, SCT_AMOUNT) *
         (is_call(tally) ? stacks->capture->tick : SCT_SAMPLING_PERIOD);
}

static struct node *node_of(const struct stacks *stacks, const struct sct_tally *tally) {
  int index = sct_map_get(&stacks->by_tally, (uintptr_t)tally, 0);
  return index < 0 ? NULL : &stacks->nodes.at[index];
}

static int group_for(struct stacks *stacks, const struct sct_tally *tally) {
  int index = sct_map_get(&stacks->by_tally, (uintptr_t)tally, 1);
  if (index >= 0 || !tally) return index;
  SCT_PUSH(stacks->groups)->tally = tally;
  sct_map_put(&stacks->by_tally, (uintptr_t)tally, 1, (int)stacks->groups.count - 1);
  return (int)stacks->groups.count - 1;
}

static enum sct_owner owner_of(struct stacks *stacks, const char *object) {
  int owner = sct_map_get(&stacks->owners, (uintptr_t)object, 0);
  if (owner < 0)
    sct_map_put(&stacks->owners, (uintptr_t)object, 0, owner = (int)sct_owner_of_object(object));
  return (enum sct_owner)owner;
}

static int add_frame(struct stacks *stacks, int path, int parent, enum sct_frame_kind kind,
                     struct sct_code code) {
  if ((size_t)path >= stacks->trees.count)
    SCT_EXTEND(stacks->trees, (size_t)path + 1 - stacks->trees.count);
  return sct_frames_add(&stacks->trees.at[path], parent,
                        &(struct sct_frame){.kind = kind, .code = code}, 0);
}

static int add_named(struct stacks *stacks, int path, int parent, enum sct_frame_kind kind,
                     const char *name) {
  return add_frame(stacks, path, parent, kind,
                   (struct sct_code){.name = sct_intern(stacks->capture->profile, name)});
}

/* A function's frame, and one for the place in it. */
static int add_code(struct stacks *stacks, const struct node *node, struct sct_code code,
                    bool is_call_site) {
  int function = add_frame(stacks, node->path, node->callees, SCT_FUNCTION_FRAME, code);
  if (!code.object) return function;
  code.offset =
      is_call_site ? code.hot_offset : code.hot_offset / BYTES_PER_PLACE * BYTES_PER_PLACE;
  int place = add_frame(stacks, node->path, function, SCT_PLACE_FRAME, code);
  struct sct_frame *frame = &stacks->trees.at[node->path].frames.at[place];
  if (!is_call_site && sct_tally_sum(node->tally, SCT_COUNT) > (double)frame->samples / 2)
    frame->code.hot_offset = code.hot_offset;
  return place;
}

/* libsct's wrappers, and the way from the runtime into a region, are no part of the program. */
static void place_code(struct stacks *stacks, struct node *node, bool has_callees) {
  struct sct_code code = sct_capture_function(stacks->capture, node->tally);
  enum sct_owner owner = owner_of(stacks, code.object);
  node->enters_region &= owner == SCT_RUNTIME_CODE || owner == SCT_LIBSCT_CODE;
  if (has_callees && !node->enters_region && owner != SCT_LIBSCT_CODE)
    node->frame = node->callees = add_code(stacks, node, code, true);
  else if (sct_tally_sum(node->tally, SCT_COUNT) > 0)
    node->frame = owner == SCT_LIBSCT_CODE ? add_named(stacks, node->path, node->callees,
                                                       SCT_FUNCTION_FRAME, sct_measuring)
                                           : add_code(stacks, node, code, false);
}

static void place_node(struct stacks *stacks, struct node *node, bool has_callees) {
  const struct sct_tally *tally = node->tally, *of = tally->key.place;
  node->frame = node->callees;
  if (tally->key.variant >= SCT_IN_UNKNOWN_FUNCTION) {
    place_code(stacks, node, has_callees);
  } else if (tally->key.variant == SCT_CUT_OFF) {
    node->frame = node->callees =
        add_named(stacks, node->path, node->callees, SCT_FUNCTION_FRAME, SCT_CUT_STACK);
    node->enters_region = false;
  } else if (tally->key.variant == SCT_IN_REGION) {
    node->group = group_for(stacks, of);
    node->enters_region = true;
  } else if (tally->key.variant == SCT_OPERATION_CALL) {
    node->frame =
        add_named(stacks, node->path, node->callees, SCT_OPERATION_FRAME, of->key.type->name);
  } else if (is_call(tally)) {
    node->frame = add_named(stacks, node->path, node->callees, SCT_FILE_FRAME, NULL);
  }
}

/* A tally follows its parent in its store. */
static void list_nodes(struct stacks *stacks) {
  SCT_EACH_TALLY (tally, store) {
    const struct sct_slot *slot = tally->key.slot;
    if (tally->key.kind != SCT_FRAME_TALLY || (slot && !sct_slot_state_of(slot).calls)) continue;
    int path = sct_capture_path_around(stacks->capture, slot);
    if (path == SCT_NO_PATH) continue;
    int index = (int)stacks->nodes.count;
    *SCT_PUSH(stacks->nodes) = (struct node){tally, path, -1, -1, -1, .file_call = -1};
    sct_map_put(&stacks->by_tally, (uintptr_t)tally, 0, index);
    sct_map_put(&stacks->by_tally, (uintptr_t)tally->key.parent, 2, index);
    struct node *parent = node_of(stacks, tally->key.parent);
    if (parent && tally->key.variant <= SCT_FILE_CALL) parent->file_call = index;
  }
}

static bool is_wrapper(struct stacks *stacks, const struct sct_tally *tally) {
  return tally->key.variant >= SCT_IN_UNKNOWN_FUNCTION &&
         owner_of(stacks, sct_capture_function(stacks->capture, tally).object) == SCT_LIBSCT_CODE;
}

/* The time of a call on a file is measured, so samples inside it only tell how it was spent. */
static void place_nodes(struct stacks *stacks) {
  SCT_EACH (node, stacks->nodes) {
    const struct node *parent = node_of(stacks, node->tally->key.parent);
    if (parent) {
      node->callees = parent->callees;
      node->group = parent->group;
      node->enters_region = parent->enters_region;
      /* After a tail call, the function that made it has other callees beside the wrapper. */
      node->in_file_call = parent->in_file_call
                               ? !is_call(node->tally)
                               : parent->file_call >= 0 && is_wrapper(stacks, node->tally);
    }
    if (parent && node->in_file_call) {
      node->file_call = parent->file_call;
      if (node->tally->key.variant != SCT_IN_KERNEL)
        stacks->nodes.at[node->file_call].formatting += seconds_in(stacks, node->tally);
      continue;
    }
    place_node(stacks, node, sct_map_get(&stacks->by_tally, (uintptr_t)node->tally, 2) >= 0);
    if (node->frame >= 0 && !is_call(node->tally))
      stacks->trees.at[node->path].frames.at[node->frame].samples +=
          (uint64_t)sct_tally_sum(node->tally, SCT_COUNT);
  }
}

static void sum_groups(struct stacks *stacks) {
  SCT_EACH (node, stacks->nodes) {
    double seconds = node->in_file_call ? 0 : seconds_in(stacks, node->tally);
    if (node->tally->key.variant == SCT_OPERATION_CALL) {
      if (node->group >= 0) stacks->groups.at[node->group].in_mpi += seconds;
      node->group = group_for(stacks, node->tally->key.place);
    }
    if (node->group < 0) continue;
    stacks->groups.at[node->group].seconds += seconds;
    stacks->groups.at[node->group].calls += sct_tally_sum(node->tally, SCT_COUNT);
  }
}

/* The team's samples and calls on files share the region's time. One that has not ended has none
 * yet. */
static double scale_in_region(const struct stacks *stacks, const struct group *region) {
  double elapsed = sct_tally_sum(region->tally, SCT_AMOUNT) * stacks->capture->tick;
  int team = SCT_LOAD(region->tally->largest_team);
  return fmin(1, fmax((elapsed - region->in_mpi) / region->seconds,
                      1.0 / (team ? team : stacks->capture->process->threads)));
}

/* A call site's sums are exact, and its stacks only share them out. A frame without any time would
 * be dropped. */
static void book_operation(struct sct_frame *frame, const struct stacks *stacks,
                           const struct sct_tally *site, double of_time, double of_calls) {
  frame->mpi += of_time * fmax(1, sct_tally_sum(site, SCT_AMOUNT)) * stacks->capture->tick;
  frame->calls += of_calls * sct_tally_sum(site, SCT_COUNT);
  frame->bytes += of_calls * sct_tally_sum(site, SCT_BYTES);
}

/* Samples beyond its time, and beyond chance, are of calls from there that were not on files. */
static void book_file_call(struct stacks *stacks, const struct node *node, double seconds,
                           double scale) {
  double beyond = node->formatting - seconds, formatting = 0;
  if (beyond < 3 * sqrt(node->formatting * SCT_SAMPLING_PERIOD)) beyond = 0;
  int rest = node->callees;
  if (node->tally->key.variant == SCT_FORMATTED_FILE_CALL) {
    formatting = fmin(node->formatting, seconds);
    rest = add_named(stacks, node->path, node->callees, SCT_FORMATTING_FRAME, NULL);
  }
  struct sct_frame *frames = stacks->trees.at[node->path].frames.at;
  frames[node->frame].io += scale * (seconds - formatting);
  if (rest < 0) return;
  frames[rest].io += scale * formatting;
  frames[rest].computing += scale * beyond;
}

static void book_node(struct stacks *stacks, const struct node *node) {
  double seconds = seconds_in(stacks, node->tally);
  if (node->frame < 0 || !(seconds > 0)) return;
  const struct group *group = node->group < 0 ? NULL : &stacks->groups.at[node->group];
  struct sct_frame *frame = &stacks->trees.at[node->path].frames.at[node->frame];
  if (group && node->tally->key.variant == SCT_OPERATION_CALL) {
    book_operation(frame, stacks, group->tally, seconds / group->seconds,
                   sct_tally_sum(node->tally, SCT_COUNT) / group->calls);
    return;
  }
  double scale = group ? scale_in_region(stacks, group) : 1;
  if (is_call(node->tally))
    book_file_call(stacks, node, seconds, scale);
  else
    frame->computing += scale * seconds;
}

/* As MPI_Init, or the calls of a thread that is not sampled. */
static void book_sites_without_stacks(struct stacks *stacks) {
  SCT_EACH_TALLY (tally, store) {
    if (tally->key.kind != SCT_OPERATION_TALLY || !sct_tally_sum(tally, SCT_COUNT)) continue;
    int group = group_for(stacks, tally),
        path = sct_capture_path_around(stacks->capture, tally->key.slot);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the map holds only groups that exist. */
    if (path == SCT_NO_PATH || stacks->groups.at[group].seconds > 0) continue;
    int frame = add_named(stacks, path, -1, SCT_OPERATION_FRAME, tally->key.type->name);
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): adding the frame has made its tree. */
    book_operation(&stacks->trees.at[path].frames.at[frame], stacks, tally, 1, 1);
  }
}

/* Adds each frame to its callers, and leaves out those that a reset has emptied. */
static sct_frames with_callees(sct_frames *own) {
  for (size_t i = own->count; i-- > 0;) {
    if (own->at[i].parent < 0) continue;
    struct sct_frame *frame = &own->at[i], *parent = &own->at[frame->parent];
    parent->samples += frame->samples;
    parent->computing += frame->computing;
    parent->mpi += frame->mpi;
    parent->io += frame->io;
  }
  sct_frames_fold_up_to(own, 0);
  return *own;
}

void sct_take_stacks(struct sct_capture_state *capture) {
  if (!(capture->profile->run.sampling_interval > 0)) return;
  struct stacks stacks = {capture, .nodes = {0}};
  list_nodes(&stacks);
  place_nodes(&stacks);
  sum_groups(&stacks);
  SCT_EACH (node, stacks.nodes) book_node(&stacks, node);
  book_sites_without_stacks(&stacks);
  SCT_EACH (tree, stacks.trees) {
    sct_map_free(&tree->index);
    if (!tree->frames.count) continue;
    *SCT_PUSH(capture->process->stacks) =
        (struct sct_stacks_row){(int)(tree - stacks.trees.at), with_callees(&tree->frames)};
  }
  sct_frame_trees trees = {0};
  SCT_EACH (row, capture->process->stacks) *SCT_PUSH(trees) = &row->frames;
  sct_frames_trim(trees);
  free((void *)trees.at);
  free(stacks.nodes.at);
  free(stacks.groups.at);
  free(stacks.trees.at);
  sct_map_free(&stacks.by_tally);
  sct_map_free(&stacks.owners);
}
