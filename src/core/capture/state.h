/* One capture in progress, which the files behind sct_capture share. */
#ifndef SCT_CORE_CAPTURE_STATE_H
#define SCT_CORE_CAPTURE_STATE_H

#include "core/capture/capture.h"
#include "core/timers/thread.h"
#include "sources/code.h"

enum { SCT_NO_PATH = -1 };

struct sct_capture_state {
  const struct sct_capture_request *request;
  struct sct_profile *profile;
  struct sct_process *process;
  double tick;
  uint64_t began;
  int openmp_threads;
  int paths_cut_at;         /* slots of this depth and more are listed at the top, unless it is 0 */
  int *contexts;            /* ours to the profile's, or -1 */
  SCT_ARRAY(int) handles;   /* of process->timers */
  struct sct_map positions; /* the other way */
  int program;              /* the path of "(program)", or SCT_NO_PATH */
  const struct sct_slot *program_slot;
  uint64_t counted_from; /* ticks: no timer holds time from before */
  int64_t paused_before; /* sct_paused_ticks() then */
  struct sct_map path_of_slot;
  SCT_ARRAY(const struct sct_slot *) chain;
  sct_values values;
  sct_loaded_objects objects; /* listed at the first need */
  uintptr_t grain; /* code without unwind tables counts as one function for each so many bytes */
};

/* The profile's number of a context, or -1 if it is left out. */
int sct_capture_context_of(struct sct_capture_state *capture, int context);
/* False for a slot of a deleted timer; the second also if another timer alone is asked for. */
bool sct_capture_is_live(const struct sct_capture_state *capture, const struct sct_slot *slot);
bool sct_capture_is_wanted(const struct sct_capture_state *capture, const struct sct_slot *slot);
/* A level of the tree that lacks some paths would mislead, and would differ from rank to rank. */
static inline bool sct_capture_cuts_off(const struct sct_capture_state *capture,
                                        const struct sct_slot *slot) {
  return capture->paths_cut_at && slot->depth >= capture->paths_cut_at;
}
/* The slot that it stands under in the report, or NULL. */
const struct sct_slot *sct_capture_parent_of(const struct sct_capture_state *capture,
                                             const struct sct_slot *slot);
int sct_capture_path_of(struct sct_capture_state *capture, const struct sct_slot *slot);
int sct_capture_reported_thread(const struct sct_capture_state *capture, int number);
/* `value` has the registry's number of its metric. */
void sct_capture_add_value(struct sct_capture_state *capture, struct sct_row *row,
                           struct sct_value value);

/* The path in which something counts that happened while `innermost` was the innermost open timer.
 * For NULL that is "(program)". It may be SCT_NO_PATH. */
int sct_capture_path_around(struct sct_capture_state *capture, const struct sct_slot *innermost);
/* Adds a value to the row of one slot, or for NULL to that of "(program)". */
void sct_capture_book(struct sct_capture_state *capture, const struct sct_slot *slot,
                      struct sct_value value);

/* The place of `address`, which is that of `tally` or near it. */
struct sct_code sct_capture_code(struct sct_capture_state *capture, const struct sct_tally *tally,
                                 uintptr_t address);
/* The function around the place of a sample or a frame, which is its hot offset. */
struct sct_code sct_capture_function(struct sct_capture_state *capture,
                                     const struct sct_tally *tally);

#endif
