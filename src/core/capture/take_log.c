/* Turns the call log into the terms of the profile, for the replay. */
#include "core/capture/parts.h"

#include "core/runtimes/call_log.h"
#include "core/sampling/stacks.h"
#include "profile/owners.h"
#include "sources/clock.h"

#include <math.h>
#include <string.h>

struct taking {
  struct sct_capture_state *capture;
  struct sct_rank_log *log;
  struct sct_map index; /* from what an entry points to, by the kinds below */
};
enum { PATH_OF_SLOT, SITE_OF_TALLY, FUNCTION_OF_TALLY, FIRST_CALLER };

static int path_of(struct taking *taking, const struct sct_slot *slot) {
  int path = sct_map_get(&taking->index, (uintptr_t)slot, PATH_OF_SLOT);
  if (path >= 0) return path;
  path = sct_capture_path_around(taking->capture, slot);
  if (path == SCT_NO_PATH) path = taking->capture->program;
  sct_map_put(&taking->index, (uintptr_t)slot, PATH_OF_SLOT, path);
  return path;
}

static struct sct_logged_totals *totals_of(struct taking *taking, const struct sct_slot *slot) {
  size_t path = (size_t)path_of(taking, slot);
  struct sct_rank_log *log = taking->log;
  if (path >= log->totals.count) SCT_EXTEND(log->totals, path + 1 - log->totals.count);
  return &log->totals.at[path];
}

static double seconds_at(const struct taking *taking, uint64_t ticks) {
  return (double)(int64_t)(ticks - sct_call_log.origin) * taking->capture->tick;
}

static int site_of(struct taking *taking, const struct sct_tally *tally) {
  int site = sct_map_get(&taking->index, (uintptr_t)tally, SITE_OF_TALLY);
  if (site >= 0 || !tally->key.place) return site;
  *SCT_PUSH(taking->log->sites) = (struct sct_logged_site){
      sct_capture_code(taking->capture, tally, (uintptr_t)tally->key.place - 1),
      sct_intern(taking->capture->profile, tally->key.type->name)};
  site = (int)taking->log->sites.count - 1;
  sct_map_put(&taking->index, (uintptr_t)tally, SITE_OF_TALLY, site);
  return site;
}

static int function_of(const struct taking *taking, const struct sct_tally *frame) {
  return frame ? sct_map_get(&taking->index, (uintptr_t)frame, FUNCTION_OF_TALLY) : -1;
}

/* The places in a function, and the libraries that it calls, count as the function. */
static int add_function(struct taking *taking, const struct sct_tally *frame) {
  int caller = function_of(taking, frame->key.parent), path = path_of(taking, frame->key.slot);
  if (frame->key.variant < 0) return caller;
  struct sct_code code = sct_capture_function(taking->capture, frame);
  if (!code.object || sct_owner_of_object(code.object) > SCT_SOLVER_CODE) return caller;
  uint64_t place = sct_hash_pair((uintptr_t)code.object, code.offset),
           under = FIRST_CALLER + sct_map_pair(path, caller + 1);
  int function = sct_map_get(&taking->index, place, under);
  if (function >= 0) return function;
  *SCT_PUSH(taking->log->functions) = (struct sct_logged_function){caller, path, code, 0};
  function = (int)taking->log->functions.count - 1;
  sct_map_put(&taking->index, place, under, function);
  return function;
}

static void take_frame(struct taking *taking, const struct sct_tally *frame) {
  if (frame->key.variant <= SCT_OPERATION_CALL) return;
  int function = add_function(taking, frame);
  if (function >= 0) sct_map_put(&taking->index, (uintptr_t)frame, FUNCTION_OF_TALLY, function);
  double periods = sct_tally_sum(frame, SCT_AMOUNT);
  totals_of(taking, frame->key.slot)->periods += periods;
  for (; function >= 0 && periods > 0; function = taking->log->functions.at[function].parent)
    taking->log->functions.at[function].periods += periods;
}

static void take_operation(struct taking *taking, const struct sct_tally *tally, bool is_logged) {
  const struct sct_operation_type *type = tally->key.type;
  if (strcmp(type->role, "file io") == 0 || !sct_tally_sum(tally, SCT_COUNT)) return;
  struct sct_logged_totals *totals = totals_of(taking, tally->key.slot);
  double seconds = sct_tally_sum(tally, SCT_AMOUNT) * taking->capture->tick;
  if (strcmp(type->name, "MPI_Init") == 0 || strcmp(type->name, "MPI_Finalize") == 0)
    totals->in_start_and_end += seconds;
  else if (is_logged)
    totals->in_calls += seconds, totals->calls += sct_tally_sum(tally, SCT_COUNT);
  else
    taking->log->has_other_threads |= strcmp(type->role, "function") != 0;
}

static void take_totals(struct taking *taking) {
  const struct sct_stack_recorder *recorder = SCT_LOAD(sct_own_stacks.recorder);
  SCT_EACH_TALLY (tally, store) {
    if (tally->key.kind == SCT_OPERATION_TALLY)
      take_operation(taking, tally, store->thread == sct_call_log.thread);
    else if (recorder && store == &recorder->frames)
      take_frame(taking, tally);
  }
  const struct sct_shared_log *shared = &sct_call_log.shared;
  for (int rank = 0; rank < shared->world_size; rank++)
    if (shared->partners[rank].messages)
      *SCT_PUSH(taking->log->partners) = (struct sct_logged_partner){
          rank, shared->partners[rank].messages, shared->partners[rank].bytes};
}

static void take_call(struct taking *taking, const struct sct_log_entry *entry) {
  struct sct_rank_log *log = taking->log;
  const struct sct_tally *tally =
      entry->variant & SCT_CALL_WITH_TALLY ? entry->timed.subject : NULL;
  struct sct_logged_call call = {
      .end = seconds_at(taking, entry->timed.end),
      .path = path_of(taking, tally ? tally->key.slot : entry->timed.subject),
      .site = tally ? site_of(taking, tally) : -1,
      .opens = entry->kind == SCT_LOGGED_OPENING,
      .counts =
          !(entry->variant & SCT_CALL_IN_PAUSE) && entry->timed.end > taking->capture->counted_from,
      .is_followed = !tally || strcmp(tally->key.type->runtime, "mpi") == 0,
      .entries_end = (int)log->entries.count,
      .timer_calls_end = (int)log->timer_calls.count,
      .samples_end = (int)log->samples.count};
  double seconds = (double)entry->timed.ticks * taking->capture->tick;
  if (call.opens)
    SCT_PUSH(log->windows)->from = seconds;
  else
    call.mpi = fmax(0, fmin(seconds, call.end - log->calls.at[log->calls.count - 1].end));
  log->windows.at[log->windows.count - 1].to = call.end;
  *SCT_PUSH(log->calls) = call;
}

static void take_entry(struct taking *taking, const struct sct_log_entry *entry) {
  struct sct_rank_log *log = taking->log;
  if (entry->kind == SCT_LOGGED_CALL || entry->kind == SCT_LOGGED_OPENING) {
    take_call(taking, entry);
  } else if (entry->kind == SCT_LOGGED_SAMPLE) {
    const struct sct_tally *frame = entry->timed.subject;
    *SCT_PUSH(log->samples) = (struct sct_logged_sample){path_of(taking, frame->key.slot),
                                                         function_of(taking, frame), entry->number};
  } else if (entry->kind != SCT_LOGGED_TIMER) {
    *SCT_PUSH(log->entries) = *entry;
  } else if (sct_capture_is_live(taking->capture, entry->timed.subject)) {
    *SCT_PUSH(log->timer_calls) = (struct sct_logged_timer_call){
        path_of(taking, entry->timed.subject), entry->number, seconds_at(taking, entry->timed.end),
        (double)entry->timed.ticks * taking->capture->tick, entry->variant};
  }
}

void sct_take_log(struct sct_capture_state *capture) {
  struct taking taking = {capture, capture->request->log, .index = {0}};
  /* Another thread could not read it while its own goes on. */
  if (!taking.log || !sct_call_log.thread || sct_call_log.thread != sct_hot.thread ||
      capture->program == SCT_NO_PATH || !sct_call_log.marked)
    return;
  take_totals(&taking);
  uint64_t began = sct_now();
  for (int i = 0; i < sct_call_log.marked_count; i++)
    take_entry(&taking, &sct_call_log.shared.entries[i]);
  if (sct_call_log.was_open_at_mark)
    taking.log->windows.at[taking.log->windows.count - 1].to = INFINITY;
  taking.log->taking = (double)(sct_now() - began) * capture->tick;
  taking.log->length = seconds_at(&taking, sct_call_log.marked);
  taking.log->sampling_period = SCT_SAMPLING_PERIOD;
  sct_map_free(&taking.index);
}
