/* Pairs sends with receives. A sender lists its sends for each receiver, who looks for the places
 * at which their checksums agree. Between two such places both have seen the same messages, and MPI
 * gives those of one channel to its receives in the order of posting. What lies outside stays
 * unpaired. */
#include "replay/state.h"

#include <string.h>

/* MPIs send a letter of so many without waiting for its receiver. */
enum { SENDS_IN_A_LETTER = 80 };

void sct_list_sends(struct sct_replay *replay) {
  SCT_EACH (link, replay->links) {
    if (link->entry->kind != SCT_LOGGED_SEND || link->peer < 0) continue;
    struct sct_peer *peer = &replay->peers.at[link->peer];
    link->other = (int)peer->sent.count;
    link->is_followed = true; /* unless its receiver answers otherwise */
    *SCT_PUSH(peer->sent) = (struct sct_listed_send){
        link->entry->message.channel, link->entry->message.checksum, (int)(link - replay->links.at),
        (short)replay->steps[link->posted].window, link->awaited >= 0};
  }
  SCT_EACH (peer, replay->peers)
    for (size_t first = 0; first < peer->sent.count; first += SENDS_IN_A_LETTER) {
      size_t left = peer->sent.count - first;
      sct_send_letter(
          replay, peer->rank, (struct sct_letter){.kind = SCT_SENDS_LETTER}, peer->sent.at + first,
          (left < SENDS_IN_A_LETTER ? left : SENDS_IN_A_LETTER) * sizeof *peer->sent.at);
    }
}

void sct_take_sends(struct sct_replay *replay, int from, const void *sends, size_t bytes) {
  struct sct_peer *peer = sct_peer_of(replay, from);
  memcpy(SCT_EXTEND(peer->received, bytes / sizeof *peer->received.at), sends, bytes);
}

/* A send or a receive, by its place in the order of its side. */
struct end {
  uint64_t channel;
  int order;
};

static int order_ends(const void *left, const void *right) {
  const struct end *a = left, *b = right;
  return a->channel != b->channel ? SCT_ORDER(a->channel, b->channel)
                                  : SCT_ORDER(a->order, b->order);
}

/* A place at which the checksums agree: the sends and the receives before it. */
struct agreement {
  int sends, receives;
};

static void pair_between(struct sct_replay *replay, struct sct_peer *peer, struct agreement first,
                         struct agreement last) {
  SCT_ARRAY(struct end) sends = {0}, receives = {0};
  for (int i = first.sends; i < last.sends; i++)
    *SCT_PUSH(sends) = (struct end){peer->received.at[i].channel, i};
  for (int i = first.receives; i < last.receives; i++) {
    const struct sct_counted_receive *counted = &peer->counted.at[i];
    if (counted->entry->kind == SCT_LOGGED_RECEIVE && !replay->links.at[counted->link].is_settled)
      *SCT_PUSH(receives) = (struct end){counted->entry->message.channel, counted->link};
  }
  SCT_SORT(sends, order_ends);
  SCT_SORT(receives, order_ends);
  for (size_t i = 0; i < sends.count && sends.count == receives.count; i++) {
    if (sends.at[i].channel != receives.at[i].channel) break;
    struct sct_listed_send *send = &peer->received.at[sends.at[i].order];
    struct sct_link *link = &replay->links.at[receives.at[i].order];
    link->is_followed = true;
    link->peer = (int)(peer - replay->peers.at);
    link->other = send->wants_answer ? send->link : -1;
    peer->receivers[sends.at[i].order] = receives.at[i].order;
  }
  free(sends.at);
  free(receives.at);
}

static uint64_t checksum_before(const struct sct_log_entry *entry) {
  return entry->kind == SCT_LOGGED_CANCELLED ? entry->message.checksum + entry->message.channel
                                             : entry->message.checksum - entry->message.channel;
}

/* Inside one window neither side has a gap. */
static void match(struct sct_replay *replay, struct sct_peer *peer) {
  struct sct_map places = {0};
  SCT_EACH (send, peer->received) {
    int place = (int)(send - peer->received.at);
    peer->receivers[place] = -1;
    if (!place || send[-1].window != send->window)
      sct_map_put(&places, send->checksum - send->channel, (uint64_t)send->window, place);
    sct_map_put(&places, send->checksum, (uint64_t)send->window, place + 1);
  }
  for (int from = 0, to = 0; from < (int)peer->counted.count; from = to) {
    int window = peer->counted.at[from].window;
    while (to < (int)peer->counted.count && peer->counted.at[to].window == window) to++;
    struct agreement first = {-1, 0}, last = first;
    for (int place = from; place <= to; place++) {
      uint64_t checksum = place == from ? checksum_before(peer->counted.at[from].entry)
                                        : peer->counted.at[place - 1].entry->message.checksum;
      struct agreement found = {sct_map_get(&places, checksum, (uint64_t)window), place};
      if (found.sends < 0) continue;
      if (first.sends < 0) first = found;
      if (found.sends >= last.sends) last = found;
    }
    pair_between(replay, peer, first, last);
  }
  sct_map_free(&places);
}

void sct_match_messages(struct sct_replay *replay) {
  SCT_EACH (peer, replay->peers) {
    peer->receivers = sct_alloc(peer->received.count, sizeof *peer->receivers);
    match(replay, peer);
    SCT_EACH (send, peer->received)
      if (send->wants_answer && peer->receivers[send - peer->received.at] < 0)
        sct_send_letter(replay, peer->rank,
                        (struct sct_letter){SCT_ANSWER_LETTER, .number = send->link}, NULL, 0);
  }
}
