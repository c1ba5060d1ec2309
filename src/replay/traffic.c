/* Who talks to whom. Each rank keeps what comes to it. */
#include "replay/state.h"

struct told_traffic {
  int rank; /* of the profile */
  uint64_t host, messages, bytes;
};

static uint64_t host_of(const struct sct_replay *replay) {
  return replay->process->host ? sct_hash_text(replay->process->host) : 0;
}

static int block_size(const struct sct_replay *replay) {
  int block = 1;
  while (replay->profile->run.ranks > SCT_MOST_BLOCKS * block) block *= 2;
  return block;
}

void sct_tell_traffic(struct sct_replay *replay) {
  SCT_EACH (partner, replay->log->partners) {
    int peer = sct_peer_of_world_rank(replay, partner->world_rank);
    struct told_traffic told = {replay->process->rank, host_of(replay), partner->messages,
                                partner->bytes};
    if (peer >= 0)
      sct_send_letter(replay, replay->peers.at[peer].rank,
                      (struct sct_letter){.kind = SCT_TRAFFIC_LETTER}, &told, sizeof told);
  }
}

struct sct_traffic *sct_traffic_from(struct sct_replay *replay, int rank) {
  return &replay->traffic[rank / block_size(replay) % SCT_MOST_BLOCKS];
}

void sct_take_traffic(struct sct_replay *replay, const void *contents) {
  const struct told_traffic *told = contents;
  struct sct_traffic *traffic = sct_traffic_from(replay, told->rank);
  traffic->messages += (double)told->messages;
  traffic->bytes += (double)told->bytes;
  if (told->host == host_of(replay)) return;
  traffic->crossing_messages += (double)told->messages;
  traffic->crossing_bytes += (double)told->bytes;
}

void sct_store_traffic(struct sct_replay *replay, double waiting) {
  double in_windows = 0;
  for (int i = 0; i < SCT_MOST_BLOCKS; i++) in_windows += replay->traffic[i].waiting;
  struct sct_replayed *replayed = &replay->profile->replayed;
  int block = replayed->block = block_size(replay);
  for (int i = 0; i < SCT_MOST_BLOCKS; i++) {
    struct sct_traffic cell = replay->traffic[i];
    cell.from = i * block;
    cell.to = replay->process->rank / block * block;
    if (in_windows > 0) cell.waiting *= waiting / in_windows;
    if (cell.messages > 0 || cell.waiting > 0) *SCT_PUSH(replayed->traffic) = cell;
  }
}
