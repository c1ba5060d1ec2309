/* The phases of a replay, and the waves that end them.
 *
 * A rank that has nothing to do reports to its parent, with its children's reports. The root's sum
 * comes down again. A phase in which ranks write to each other is over when two such waves in a row
 * have counted the same letters, all of them received. */
#include "replay/state.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof(struct sct_replay) <= SCT_REPLAY_BYTES, "it must fit its memory");
_Static_assert(sizeof(struct sct_letter) + sizeof(struct sct_window_sums) <= SCT_LONGEST_LETTER,
               "the largest sum must fit a letter");

static void tell_partners(struct sct_replay *replay) {
  sct_allot_clocks(replay);
  sct_choose_timeline(replay);
  sct_find_links(replay);
  sct_list_sends(replay);
  sct_agree_on_turns(replay);
  sct_tell_traffic(replay);
}

#define MEMBER(name) offsetof(struct sct_replay, name), sizeof((struct sct_replay *)0)->name

/* One with `join` combines a member of all ranks in one wave. In the others they exchange letters.
 */
static const struct phase {
  void (*start)(struct sct_replay *replay);
  void (*join)(struct sct_replay *replay, const void *others);
  size_t offset, bytes;
} phases[] = {
    {sct_offer_windows, sct_intersect_windows, MEMBER(common)},
    {sct_nominate, sct_join_nominees, MEMBER(nominees)},
    {sct_count_candidates, sct_add_work_totals, MEMBER(totals)},
    {.start = tell_partners},
    {.start = sct_begin_walk},
    {sct_reach_the_end, sct_join_endings, MEMBER(ending)},
    {sct_wait_for_the_end, sct_add_window_sums, MEMBER(sums)},
};
enum { WALK = 4 };

struct attempt {
  struct sct_replay *replay;
  const struct sct_letter *letter;
  size_t bytes; /* of its contents */
};

/* A rank that has run out of memory still takes its letters and its part in the waves. */
static void attempt(void (*step)(void *), struct attempt what) {
  if (!what.replay->own.has_failed && !sct_try(step, &what)) what.replay->own.has_failed = true;
}

static void start_phase(void *argument) {
  struct sct_replay *replay = ((struct attempt *)argument)->replay;
  phases[replay->phase].start(replay);
}

static void read_letter(void *argument) {
  const struct attempt *what = argument;
  const struct sct_letter *letter = what->letter;
  if (letter->kind == SCT_TRAFFIC_LETTER)
    sct_take_traffic(what->replay, letter + 1);
  else if (letter->kind == SCT_SENDS_LETTER)
    sct_take_sends(what->replay, letter->from, letter + 1, what->bytes);
  else if (letter->kind == SCT_TURNS_UP || letter->kind == SCT_TURNS_DOWN)
    sct_take_turns(what->replay, letter);
  else
    sct_take_clocks(what->replay, letter, what->bytes);
}

static void remove_obstacle(void *argument) {
  struct sct_replay *replay = ((struct attempt *)argument)->replay;
  sct_remove_obstacle(replay, replay->last.obstacle);
}

static const struct sct_wave NO_WAVE = {.obstacle = INFINITY}, UNLIKE_ANY = {.sent = -1};

static void begin_phase(struct sct_replay *replay, int phase) {
  replay->phase = phase < (int)SCT_LENGTH(phases) && !replay->failure ? phase : -1;
  replay->last = UNLIKE_ANY;
  if (replay->phase >= 0) attempt(start_phase, (struct attempt){.replay = replay});
}

struct sct_replay *sct_replay_begin(void *memory, struct sct_exchange *exchange,
                                    const struct sct_rank_log *log, struct sct_profile *profile,
                                    struct sct_process *process) {
  struct sct_replay *replay = memset(memory, 0, sizeof *replay);
  replay->exchange = exchange;
  replay->log = log;
  replay->profile = profile;
  replay->process = process;
  replay->program = sct_profile_find_path(profile, 0, -1, SCT_PROGRAM_TIMER);
  replay->tree = sct_tree_at(exchange->rank, exchange->size);
  replay->below = NO_WAVE;
  begin_phase(replay, 0);
  return replay;
}

int sct_replay_phase(const struct sct_replay *replay) { return replay->phase; }

static void send_wave(struct sct_replay *replay, int to, enum sct_letter_kind kind,
                      struct sct_wave wave) {
  const struct phase *phase = &phases[replay->phase];
  sct_send_letter(replay, to, (struct sct_letter){kind, .wave = wave},
                  (char *)replay + phase->offset, phase->bytes);
}

static const char *failure_in(const struct sct_replay *replay, struct sct_wave wave) {
  if (wave.has_failed) return "memory ran out in the replay";
  if (wave.is_late && replay->phase < WALK)
    return "the replay ran out of time before it could start";
  return replay->common.count > 0 ? NULL : "the ranks' logs have no window in common";
}

static void end_wave(struct sct_replay *replay, struct sct_wave wave) {
  for (int i = 0; i < replay->tree.child_count; i++)
    send_wave(replay, replay->tree.children[i], SCT_WAVE_DOWN, wave);
  bool is_quiet = wave.sent == wave.received && wave.sent == replay->last.sent &&
                  wave.received == replay->last.received && wave.obstacle == replay->last.obstacle;
  replay->last = wave;
  replay->below = NO_WAVE;
  replay->children_heard = 0;
  replay->has_reported = false;
  if (!phases[replay->phase].join && !is_quiet) return;
  replay->failure = failure_in(replay, wave);
  if (isinf(wave.obstacle) || wave.is_late || replay->failure) {
    begin_phase(replay, replay->phase + 1);
    return;
  }
  attempt(remove_obstacle, (struct attempt){.replay = replay});
  replay->last = UNLIKE_ANY;
}

static void add_wave(struct sct_wave *into, struct sct_wave from) {
  *into = (struct sct_wave){into->sent + from.sent, into->received + from.received,
                            fmin(into->obstacle, from.obstacle),
                            into->has_failed || from.has_failed, into->is_late || from.is_late};
}

bool sct_replay_take(struct sct_replay *replay, const void *bytes, size_t size) {
  const struct sct_letter *letter = bytes;
  const struct phase *phase = &phases[replay->phase];
  if (letter->kind == SCT_WAVE_UP) {
    add_wave(&replay->below, letter->wave);
    replay->children_heard++;
    if (phase->join && !letter->wave.has_failed && !replay->own.has_failed)
      phase->join(replay, letter + 1);
  } else if (letter->kind == SCT_WAVE_DOWN) {
    memcpy((char *)replay + phase->offset, letter + 1, phase->bytes);
    end_wave(replay, letter->wave);
  } else {
    replay->own.received++;
    attempt(read_letter, (struct attempt){replay, letter, size - sizeof *letter});
  }
  return letter->kind > SCT_WAVE_DOWN || phase - phases != replay->phase;
}

bool sct_replay_expects_letters(const struct sct_replay *replay) {
  return replay->phase == WALK && !replay->is_walked && !replay->own.has_failed;
}

void sct_replay_rest(struct sct_replay *replay) {
  if (replay->has_reported || replay->children_heard < replay->tree.child_count) return;
  struct sct_wave wave = replay->own;
  wave.obstacle = sct_replay_expects_letters(replay) ? sct_obstacle(replay) : INFINITY;
  wave.is_late = replay->exchange->is_late(replay->exchange);
  add_wave(&wave, replay->below);
  replay->has_reported = true;
  if (replay->tree.has_parent)
    send_wave(replay, replay->tree.parent, SCT_WAVE_UP, wave);
  else
    end_wave(replay, wave);
}

static void store(void *replay) { sct_store_results(replay); }

bool sct_replay_end(struct sct_replay *replay) {
  bool is_stored = sct_try(store, replay);
  SCT_EACH (link, replay->links) {
    free(link->arrived);
    sct_free_gathering(link);
  }
  SCT_EACH (peer, replay->peers) {
    free(peer->sent.at);
    free(peer->received.at);
    free(peer->counted.at);
    free(peer->receivers);
  }
  SCT_EACH (circle, replay->circles) free(circle->links.at);
  SCT_EACH (class, replay->classes) free(class->sampled);
  void *lists[] = {replay->steps,    replay->splits,     replay->own_items, replay->function_items,
                   replay->items.at, replay->classes.at, replay->pieces.at, replay->links.at,
                   replay->peers.at, replay->circles.at, replay->paths,     replay->unfollowed_at,
                   replay->arrows.at};
  for (size_t i = 0; i < SCT_LENGTH(lists); i++) free(lists[i]);
  sct_map_free(&replay->index);
  return is_stored;
}

void sct_rank_log_free(struct sct_rank_log *log) {
  void *lists[] = {log->windows.at,     log->calls.at,   log->entries.at,
                   log->timer_calls.at, log->samples.at, log->functions.at,
                   log->sites.at,       log->totals.at,  log->partners.at};
  for (size_t i = 0; i < SCT_LENGTH(lists); i++) free(lists[i]);
  *log = (struct sct_rank_log){0};
}
