/* The clocks of a rank, and the letters that carry them. */
#include "replay/state.h"

#include <string.h>

void sct_send_letter(struct sct_replay *replay, int to, struct sct_letter letter,
                     const void *contents, size_t bytes) {
  letter.from = replay->exchange->rank;
  memcpy(replay->outgoing, &letter, sizeof letter);
  if (bytes) memcpy(replay->outgoing + sizeof letter, contents, bytes);
  replay->own.sent += letter.kind > SCT_WAVE_DOWN;
  replay->exchange->send(replay->exchange, to, replay->phase, replay->outgoing,
                         sizeof letter + bytes);
}

size_t sct_clocks_bytes(const struct sct_replay *replay) {
  return offsetof(struct sct_clocks, at) +
         (size_t)(replay->clock_count + replay->nominees.count) * sizeof(double);
}

void sct_send_clocks(struct sct_replay *replay, int to, struct sct_letter letter,
                     const struct sct_clocks *clocks) {
  sct_send_letter(replay, to, letter, clocks, sct_clocks_bytes(replay));
}

struct sct_clocks *sct_copy_clocks(const struct sct_replay *replay,
                                   const struct sct_clocks *clocks) {
  return memcpy(sct_alloc(1, sct_clocks_bytes(replay)), clocks, sct_clocks_bytes(replay));
}

void sct_join_clocks(const struct sct_replay *replay, struct sct_clocks *into,
                     const struct sct_clocks *from) {
  int count = replay->clock_count;
  double lead = from->at[SCT_IDEAL_CLOCK] - into->at[SCT_IDEAL_CLOCK];
  /* Where two paths meet, the later one is the critical one. */
  if (lead > 0 || (lead == 0 && from->rank < into->rank)) {
    into->rank = from->rank;
    into->sent = from->sent;
    memcpy(into->at + count, from->at + count, (size_t)replay->nominees.count * sizeof(double));
  }
  for (int i = 0; i < count; i++)
    if (from->at[i] > into->at[i]) into->at[i] = from->at[i];
}

void sct_settle_link(struct sct_replay *replay, struct sct_link *link,
                     const struct sct_clocks *clocks) {
  if (link->is_settled || link->awaited < 0) return;
  link->is_settled = true;
  if (clocks)
    link->arrived = sct_copy_clocks(replay, clocks);
  else
    replay->steps[link->awaited].unfollowed++;
}
