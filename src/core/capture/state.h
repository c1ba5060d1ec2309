/* One capture in progress: what the files behind sct_capture share. */
#ifndef SCT_CORE_CAPTURE_STATE_H
#define SCT_CORE_CAPTURE_STATE_H

#include "core/capture/capture.h"
#include "core/timers/thread.h"
#include "sources/code.h"

enum { SCT_NO_PATH = -1 };

struct sct_taking {
  const struct sct_capture *request;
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
};

/* The profile's number of a context, or -1 if it is left out. */
int sct_taking_context_of(struct sct_taking *taking, int context);
/* False for a slot of a deleted timer; the second also if another timer alone is asked for. */
bool sct_taking_is_live(const struct sct_taking *taking, const struct sct_slot *slot);
bool sct_taking_is_wanted(const struct sct_taking *taking, const struct sct_slot *slot);
/* A level of the tree that lacks some paths would mislead, and would differ from rank to rank. */
static inline bool sct_taking_cuts_off(const struct sct_taking *taking,
                                       const struct sct_slot *slot) {
  return taking->paths_cut_at && slot->depth >= taking->paths_cut_at;
}
/* The slot that it stands under in the report, or NULL. */
const struct sct_slot *sct_taking_parent_of(const struct sct_taking *taking,
                                            const struct sct_slot *slot);
int sct_taking_path_of(struct sct_taking *taking, const struct sct_slot *slot);
int sct_taking_reported_thread(const struct sct_taking *taking, int number);
/* `value` has the registry's number of its metric. */
void sct_taking_add_value(struct sct_taking *taking, struct sct_row *row, struct sct_value value);

/* The path in which something counts that happened while `innermost` was the innermost open timer.
 * For NULL that is "(program)". It may be SCT_NO_PATH. */
int sct_taking_path_around(struct sct_taking *taking, const struct sct_slot *innermost);
/* The place of an address, or with `of_function` that of the function around it, with the address
 * as its hot offset. */
struct sct_code sct_taking_code_at(struct sct_taking *taking, uintptr_t address, bool of_function);
/* The same in a given object, which may be NULL. */
struct sct_code sct_taking_code_in(struct sct_taking *taking, struct sct_loaded_object *object,
                                   uintptr_t address, bool of_function);
/* Adds a detail that took `seconds` on this rank. Several of one place add up. */
void sct_taking_add_detail(struct sct_taking *taking, int path, struct sct_detail detail,
                           double seconds);

/* Adds a value to the row of one slot, or for NULL to that of "(program)". */
void sct_taking_book(struct sct_taking *taking, const struct sct_slot *slot,
                     struct sct_value value);

/* The parts of a capture that have files of their own. */
void sct_take_operations(struct sct_taking *taking);
void sct_take_gpu_time(struct sct_taking *taking);
void sct_take_regions(struct sct_taking *taking);
void sct_take_recent_calls(struct sct_taking *taking);
void sct_take_samples(struct sct_taking *taking);

#endif
