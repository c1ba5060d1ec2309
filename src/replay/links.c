/* Finds what each call of the windows posts, and which later call waits for it. */
#include "replay/state.h"

/* Seconds. A standard send that is done sooner has not waited for anyone. */
static const double UNBLOCKED = 20e-6;

struct linking {
  struct sct_replay *replay;
  int call, window;
  struct sct_map pending; /* in that window, by the kinds below; NOTHING once it is over */
};
enum { LINK_OF_REQUEST, PROBE_OF_PEER };
enum { NOTHING = INT32_MAX };

struct sct_peer *sct_peer_of(struct sct_replay *replay, int rank) {
  int peer = sct_map_get(&replay->index, (uint64_t)rank, SCT_PEER_OF_RANK);
  if (peer >= 0) return &replay->peers.at[peer];
  SCT_PUSH(replay->peers)->rank = rank;
  sct_map_put(&replay->index, (uint64_t)rank, SCT_PEER_OF_RANK, (int)replay->peers.count - 1);
  return &replay->peers.at[replay->peers.count - 1];
}

int sct_peer_of_world_rank(struct sct_replay *replay, int world_rank) {
  int peer = sct_map_get(&replay->index, (uint64_t)world_rank, SCT_PEER_OF_WORLD_RANK);
  if (peer < 0) {
    int rank = world_rank < 0 ? -1 : replay->exchange->rank_of(replay->exchange, world_rank);
    const struct sct_peer *found = rank < 0 ? NULL : sct_peer_of(replay, rank);
    peer = found ? (int)(found - replay->peers.at) : NOTHING;
    sct_map_put(&replay->index, (uint64_t)world_rank, SCT_PEER_OF_WORLD_RANK, peer);
  }
  return peer == NOTHING ? -1 : peer;
}

static int rank_of(struct sct_replay *replay, int world_rank) {
  int peer = sct_peer_of_world_rank(replay, world_rank);
  return peer < 0 ? -1 : replay->peers.at[peer].rank;
}

static bool may_wait(const struct sct_log_entry *entry, double seconds) {
  if (entry->kind == SCT_LOGGED_SEND)
    return entry->variant == SCT_SEND_SYNCHRONOUS ||
           (entry->variant != SCT_SEND_NEVER_WAITS && seconds >= UNBLOCKED);
  return entry->kind != SCT_LOGGED_COLLECTIVE ||
         (entry->variant != SCT_AWAITS_NONE && entry->variant != SCT_BROADCASTS &&
          entry->variant != SCT_IGNORES_BROADCAST);
}

static void await_in(struct sct_replay *replay, int number, int call) {
  struct sct_link *link = &replay->links.at[number];
  if (link->awaited >= 0 || link->is_settled ||
      !may_wait(link->entry, replay->log->calls.at[call].mpi))
    return;
  link->awaited = call;
  link->next_awaited = replay->steps[call].first_awaited;
  replay->steps[call].first_awaited = number;
}

/* -1 if it was posted before the window, and NOTHING if it is not active. */
static int link_of(const struct linking *linking, uint64_t request) {
  return sct_map_get(&linking->pending, request, LINK_OF_REQUEST);
}

static void set_link_of(struct linking *linking, uint64_t request, int link) {
  sct_map_put(&linking->pending, request, LINK_OF_REQUEST, link);
}

/* One request may stand for several links of one call. Requests that are complete from the start
 * may all have one handle, and there the last counts. */
static int post(struct linking *linking, const struct sct_log_entry *entry, uint64_t request) {
  struct sct_replay *replay = linking->replay;
  int number = (int)replay->links.count, other = request ? link_of(linking, request) : -1;
  bool shares = other >= 0 && other != NOTHING && replay->links.at[other].posted == linking->call;
  *SCT_PUSH(replay->links) = (struct sct_link){entry,         linking->call,
                                               .awaited = -1, .same_request = shares ? other : -1,
                                               .peer = -1,    .other = -1};
  if (request) set_link_of(linking, request, number);
  return number;
}

static void complete(struct linking *linking, uint64_t request) {
  struct sct_replay *replay = linking->replay;
  int link = link_of(linking, request);
  if (link < 0) replay->steps[linking->call].unfollowed++;
  for (; link >= 0 && link != NOTHING; link = replay->links.at[link].same_request)
    await_in(replay, link, linking->call);
  if (link_of(linking, request) >= 0) set_link_of(linking, request, NOTHING);
}

static void count_receive(struct linking *linking, const struct sct_log_entry *entry, int link) {
  struct sct_replay *replay = linking->replay;
  int peer = sct_peer_of_world_rank(replay, entry->number);
  if (peer >= 0)
    *SCT_PUSH(replay->peers.at[peer].counted) =
        (struct sct_counted_receive){entry, link, linking->window};
}

static uint64_t probes_of(const struct sct_log_entry *entry) {
  return PROBE_OF_PEER + (uint64_t)entry->number;
}

/* A probe takes over the waiting from the receive that gets its message. */
static void add_probe(struct linking *linking, const struct sct_log_entry *entry) {
  int earlier = sct_map_get(&linking->pending, entry->message.channel, probes_of(entry));
  if (earlier >= 0 && earlier != NOTHING) return;
  sct_map_put(&linking->pending, entry->message.channel, probes_of(entry), linking->call);
  linking->replay->steps[linking->call].unfollowed++;
}

static void add_receive(struct linking *linking, const struct sct_log_entry *entry) {
  struct sct_replay *replay = linking->replay;
  uint64_t request = entry->message.request;
  int link = entry->variant ? link_of(linking, request) : -1;
  if (link < 0 || link == NOTHING || replay->links.at[link].entry->kind != SCT_LOGGED_WILDCARD)
    link = post(linking, entry, request);
  replay->links.at[link].entry = entry;
  count_receive(linking, entry, link);
  int probe = sct_map_get(&linking->pending, entry->message.channel, probes_of(entry));
  if (probe >= 0 && probe != NOTHING) {
    sct_map_put(&linking->pending, entry->message.channel, probes_of(entry), NOTHING);
    replay->steps[probe].unfollowed--;
    await_in(replay, link, probe);
  }
  if (!request) await_in(replay, link, linking->call);
}

static void cancel_receive(struct linking *linking, const struct sct_log_entry *entry) {
  int link = link_of(linking, entry->message.request);
  if (link >= 0 && link != NOTHING) linking->replay->links.at[link].is_settled = true;
  count_receive(linking, entry, link == NOTHING ? -1 : link);
  set_link_of(linking, entry->message.request, NOTHING);
}

static void add_send(struct linking *linking, const struct sct_log_entry *entry) {
  int link = post(linking, entry, entry->message.request),
      peer = sct_peer_of_world_rank(linking->replay, entry->number);
  linking->replay->links.at[link].peer = peer;
  if (!entry->message.request) await_in(linking->replay, link, linking->call);
}

static int circle_of(struct linking *linking, const struct sct_log_entry *entry) {
  struct sct_replay *replay = linking->replay;
  uint64_t key = sct_hash_pair(entry->collective.comm, (uint64_t)linking->window);
  int circle = sct_map_get(&replay->index, key, SCT_CIRCLE_OF_KEY);
  if (circle >= 0) return circle;
  struct sct_comm_tree tree = *entry->collective.tree;
  if (tree.has_parent) tree.parent = rank_of(replay, tree.parent);
  for (int i = 0; i < tree.child_count; i++) tree.children[i] = rank_of(replay, tree.children[i]);
  *SCT_PUSH(replay->circles) = (struct sct_circle){key, tree, .first_turn = entry->number};
  sct_map_put(&replay->index, key, SCT_CIRCLE_OF_KEY, (int)replay->circles.count - 1);
  return (int)replay->circles.count - 1;
}

/* After a turn that another thread has taken, the rest of the window is not followed. */
static void add_collective(struct linking *linking, const struct sct_log_entry *entry) {
  struct sct_replay *replay = linking->replay;
  int link = post(linking, entry, entry->collective.request), number = circle_of(linking, entry);
  struct sct_circle *circle = &replay->circles.at[number];
  replay->links.at[link].peer = number;
  if (entry->number - circle->first_turn == (int)circle->links.count)
    *SCT_PUSH(circle->links) = link;
  if (!entry->collective.request) await_in(replay, link, linking->call);
}

static void add_entry(struct linking *linking, const struct sct_log_entry *entry) {
  switch (entry->kind) {
  case SCT_LOGGED_SEND:
    add_send(linking, entry);
    break;
  case SCT_LOGGED_RECEIVE:
    add_receive(linking, entry);
    break;
  case SCT_LOGGED_WILDCARD:
    post(linking, entry, entry->message.request);
    break;
  case SCT_LOGGED_CANCELLED:
    cancel_receive(linking, entry);
    break;
  case SCT_LOGGED_PROBE:
    add_probe(linking, entry);
    break;
  case SCT_LOGGED_COLLECTIVE:
    add_collective(linking, entry);
    break;
  case SCT_LOGGED_EMPTY:
    set_link_of(linking, entry->message.request, NOTHING);
    break;
  case SCT_LOGGED_COMPLETION:
    complete(linking, entry->message.request);
    break;
  default:
    linking->replay->steps[linking->call].unfollowed++;
  }
}

void sct_find_links(struct sct_replay *replay) {
  struct linking linking = {replay, .window = -1};
  for (; linking.call < (int)replay->log->calls.count; linking.call++) {
    const struct sct_logged_call *call = &replay->log->calls.at[linking.call];
    struct sct_step *step = &replay->steps[linking.call];
    if (step->window != linking.window) sct_map_free(&linking.pending);
    linking.window = step->window;
    step->unfollowed = !call->is_followed;
    if (step->window >= 0)
      for (int i = call[-1].entries_end; i < call->entries_end; i++)
        add_entry(&linking, &replay->log->entries.at[i]);
    step->links_end = (int)replay->links.count;
  }
  sct_map_free(&linking.pending);
}
