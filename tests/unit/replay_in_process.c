#include "replay_in_process.h"

#include "core/capture/capture.h"
#include "core/runtimes/call_log.h"
#include "profile/merge.h"
#include "profile/ranks.h"
#include "unit.h"

#include <string.h>
#include <sys/queue.h>

struct letter {
  STAILQ_ENTRY(letter) link;
  int to, phase;
  size_t bytes;
  _Alignas(double) char contents[];
};
static STAILQ_HEAD(, letter) queue = STAILQ_HEAD_INITIALIZER(queue);
static long letters_left;
bool replay_is_running;

static void send(struct sct_exchange *exchange, int to, int phase, const void *contents,
                 size_t bytes) {
  struct letter *letter = malloc(sizeof *letter + bytes);
  if (!letter || to < 0 || to >= exchange->size) ck_abort_msg("a letter cannot be sent");
  *letter = (struct letter){.to = to, .phase = phase, .bytes = bytes};
  memcpy(letter->contents, contents, bytes);
  STAILQ_INSERT_TAIL(&queue, letter, link);
}

static int rank_of(struct sct_exchange *exchange, int world_rank) {
  return world_rank < exchange->size ? world_rank : -1;
}

static bool is_late(struct sct_exchange *unused) {
  (void)unused;
  return letters_left < 0;
}

/* A letter of a phase that its receiver has not reached lets others pass. */
static void deliver(struct sct_replay **replays) {
  for (struct letter *letter; !STAILQ_EMPTY(&queue);) {
    for (letter = STAILQ_FIRST(&queue);
         letter && letter->phase != sct_replay_phase(replays[letter->to]);)
      letter = STAILQ_NEXT(letter, link);
    if (!letter) ck_abort_msg("a letter is left over from its phase");
    STAILQ_REMOVE(&queue, letter, letter, link);
    letters_left--;
    sct_replay_take(replays[letter->to], letter->contents, letter->bytes);
    free(letter);
  }
}

static SCT_ARRAY(struct sct_comm_tree *) trees;

struct sct_profile replay_ranks(struct replayed_rank *ranks, int count, long letters_in_time) {
  struct sct_exchange *exchanges = sct_alloc((size_t)count, sizeof *exchanges);
  struct sct_replay **replays = (struct sct_replay **)sct_alloc((size_t)count, sizeof(void *));
  char *memory = sct_alloc((size_t)count, SCT_REPLAY_BYTES);
  letters_left = letters_in_time;
  replay_is_running = true;
  for (int i = 0; i < count; i++) {
    exchanges[i] = (struct sct_exchange){i, count, send, rank_of, is_late};
    replays[i] = sct_replay_begin(memory + (size_t)i * SCT_REPLAY_BYTES, &exchanges[i],
                                  &ranks[i].log, &ranks[i].profile, &ranks[i].process);
  }
  for (deliver(replays); sct_replay_phase(replays[0]) >= 0; deliver(replays))
    for (int i = count; i-- > 0;) sct_replay_rest(replays[i]);
  replay_is_running = false;
  struct sct_profile all = sct_profile_empty();
  for (int i = 0; i < count; i++) {
    ck_assert_int_eq(sct_replay_phase(replays[i]), -1);
    ck_assert(sct_replay_end(replays[i]));
    sct_fold_process(&ranks[i].profile, &ranks[i].process);
    sct_process_free(&ranks[i].process);
    sct_rank_log_free(&ranks[i].log);
    if (i) sct_profile_merge(&all, &ranks[i].profile), sct_profile_free(&ranks[i].profile);
    if (!i) all = ranks[0].profile;
  }
  SCT_EACH (tree, trees) free(*tree);
  trees.count = 0;
  free(memory);
  free((void *)replays);
  free(exchanges);
  return all;
}

static struct {
  int rank, size;
  struct sct_shared_log *log;
  struct sct_map comms;
  SCT_ARRAY(int) turns; /* by communicator */
  size_t first_tree;
} own;

void log_as_rank(int rank, int size, size_t bytes) {
  if (own.log) free(own.log->partners);
  sct_map_free(&own.comms);
  own.turns.count = 0;
  own.first_tree = trees.count;
  own.rank = rank, own.size = size;
  own.log = bytes ? sct_call_log_begin(size, bytes) : NULL;
}

static void note(struct sct_log_entry entry) {
  if (own.log->is_open) sct_log_add(own.log, entry);
}

static uint64_t channel_of(int tag) { return sct_hash_pair(1, (uint64_t)tag) | 1; }

void log_send(int to, int tag, int mode) {
  if (!own.log) return;
  struct sct_partner *partner = &own.log->partners[to];
  partner->messages++;
  partner->bytes += 100;
  partner->sent_checksum += channel_of(tag);
  note((struct sct_log_entry){SCT_LOGGED_SEND, (uint8_t)mode, to,
                              .message = {0, channel_of(tag), partner->sent_checksum}});
}

void log_receive(int from, int tag) {
  if (!own.log) return;
  uint64_t checksum = own.log->partners[from].received_checksum += channel_of(tag);
  note((struct sct_log_entry){SCT_LOGGED_RECEIVE, 0, from,
                              .message = {0, channel_of(tag), checksum}});
}

static struct sct_comm_tree *tree_among(const int *members, int count) {
  int position = 0;
  while (members[position] != own.rank) position++;
  struct sct_comm_tree *tree = sct_alloc(1, sizeof *tree);
  *tree = sct_tree_at(position, count);
  tree->parent = members[tree->parent];
  for (int i = 0; i < tree->child_count; i++) tree->children[i] = members[tree->children[i]];
  return tree;
}

void log_collective(const int *members, int count) {
  if (!own.log || count < 2) return;
  uint64_t identity = sct_hash_pair(sct_map_pair(members[0], members[1]), (uint64_t)count);
  int comm = sct_map_get(&own.comms, identity, 0);
  if (comm < 0) {
    sct_map_put(&own.comms, identity, 0, comm = (int)own.turns.count);
    SCT_PUSH(own.turns);
    *SCT_PUSH(trees) = tree_among(members, count);
  }
  note(
      (struct sct_log_entry){SCT_LOGGED_COLLECTIVE, SCT_AWAITS_ALL, own.turns.at[comm]++,
                             .collective = {0, identity, trees.at[own.first_tree + (size_t)comm]}});
}

void capture_rank(struct replayed_rank *into, double interval) {
  *into = (struct replayed_rank){.profile = sct_profile_empty()};
  into->profile.run.ranks = own.size;
  into->profile.run.mpi = true;
  sct_capture(
      &(struct sct_capture_request){
          .rank = own.rank,
          .groups = &(struct sct_context_group){SCT_INCLUDED, 0, own.size, own.rank},
          .contexts = 1,
          .timer = SCT_EACH_ONE,
          .nested = true,
          .whole_run = true,
          .histories = true,
          .interval = interval,
          .log = &into->log},
      &into->profile, &into->process);
}
