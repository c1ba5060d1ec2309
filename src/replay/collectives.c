/* Plays collectives along the tree of their communicator. A rank passes letters on as they come,
 * wherever it is in its own log. */
#include "replay/state.h"

#include <string.h>

struct sct_gathering {
  int heard;
  struct sct_clocks *of[1 + SCT_TREE_FANOUT]; /* the rank itself, and its children's subtrees */
};

/* NULL if the window has none of its collectives on this rank. */
static struct sct_circle *circle_of(const struct sct_replay *replay,
                                    const struct sct_letter *letter) {
  int circle = sct_map_get(&replay->index, letter->circle, SCT_CIRCLE_OF_KEY);
  return circle < 0 ? NULL : &replay->circles.at[circle];
}

static void follow_turns(struct sct_replay *replay, const struct sct_circle *circle) {
  for (int turn = circle->turns.from; turn < circle->turns.to; turn++)
    replay->links.at[circle->links.at[turn - circle->first_turn]].is_followed = true;
  for (int i = 0; i < circle->tree.child_count; i++)
    sct_send_letter(replay, circle->tree.children[i],
                    (struct sct_letter){SCT_TURNS_DOWN, .circle = circle->key}, &circle->turns,
                    sizeof circle->turns);
}

/* If a rank is missing, the root never hears from all, and so no turn is followed. */
static void report_turns(struct sct_replay *replay, const struct sct_circle *circle) {
  if (circle->children_heard < circle->tree.child_count) return;
  if (!circle->tree.has_parent)
    follow_turns(replay, circle);
  else if (circle->tree.parent >= 0)
    sct_send_letter(replay, circle->tree.parent,
                    (struct sct_letter){SCT_TURNS_UP, .circle = circle->key}, &circle->turns,
                    sizeof circle->turns);
}

void sct_agree_on_turns(struct sct_replay *replay) {
  SCT_EACH (circle, replay->circles) {
    int count = (int)circle->links.count, room = INT32_MAX - circle->first_turn;
    circle->turns =
        (struct sct_turns){circle->first_turn, circle->first_turn + (count < room ? count : room)};
    report_turns(replay, circle);
  }
}

void sct_take_turns(struct sct_replay *replay, const struct sct_letter *letter) {
  struct sct_circle *circle = circle_of(replay, letter);
  const struct sct_turns *turns = (const struct sct_turns *)(letter + 1);
  if (!circle) return;
  if (turns->from > circle->turns.from) circle->turns.from = turns->from;
  if (turns->to < circle->turns.to) circle->turns.to = turns->to;
  if (letter->kind == SCT_TURNS_DOWN) {
    follow_turns(replay, circle);
    return;
  }
  circle->children_heard++;
  report_turns(replay, circle);
}

static void tell(struct sct_replay *replay, const struct sct_link *link, enum sct_letter_kind kind,
                 int to, const struct sct_clocks *clocks) {
  sct_send_clocks(replay, to,
                  (struct sct_letter){kind, .number = link->entry->number,
                                      .circle = replay->circles.at[link->peer].key},
                  clocks);
}

/* A broadcast spreads from its root, and so waits for no other rank. */
static void spread(struct sct_replay *replay, const struct sct_link *link, int from,
                   const struct sct_clocks *clocks) {
  const struct sct_comm_tree *tree = &replay->circles.at[link->peer].tree;
  if (tree->has_parent && tree->parent != from)
    tell(replay, link, SCT_COLLECTIVE_DOWN, tree->parent, clocks);
  for (int i = 0; i < tree->child_count; i++)
    if (tree->children[i] != from)
      tell(replay, link, SCT_COLLECTIVE_DOWN, tree->children[i], clocks);
}

void sct_free_gathering(struct sct_link *link) {
  for (int i = 0; link->gathering && i <= SCT_TREE_FANOUT; i++) free(link->gathering->of[i]);
  free(link->gathering);
  link->gathering = NULL;
}

/* `lower` has the clocks of the ranks before this one, and is NULL on the first. */
static void descend_scan(struct sct_replay *replay, struct sct_link *link,
                         const struct sct_clocks *lower) {
  const struct sct_comm_tree *tree = &replay->circles.at[link->peer].tree;
  if (!link->gathering) return;
  struct sct_clocks *so_far = link->gathering->of[0];
  if (lower) sct_join_clocks(replay, so_far, lower);
  sct_settle_link(replay, link, so_far);
  for (int i = 0; i < tree->child_count; i++) {
    tell(replay, link, SCT_COLLECTIVE_DOWN, tree->children[i], so_far);
    sct_join_clocks(replay, so_far, link->gathering->of[1 + i]);
  }
  sct_free_gathering(link);
}

static void descend(struct sct_replay *replay, struct sct_link *link, int from,
                    const struct sct_clocks *clocks) {
  if (link->entry->variant == SCT_AWAITS_LOWER_RANKS) {
    descend_scan(replay, link, from < 0 ? NULL : clocks);
    return;
  }
  spread(replay, link, from, clocks);
  sct_settle_link(replay, link, clocks);
}

static void gather(struct sct_replay *replay, struct sct_link *link, int place,
                   const struct sct_clocks *clocks) {
  const struct sct_comm_tree *tree = &replay->circles.at[link->peer].tree;
  if (!link->gathering) link->gathering = sct_alloc(1, sizeof *link->gathering);
  struct sct_gathering *gathering = link->gathering;
  if (gathering->of[place]) return;
  gathering->of[place] = sct_copy_clocks(replay, clocks);
  if (++gathering->heard <= tree->child_count) return;
  struct sct_clocks all;
  memcpy(&all, gathering->of[0], sct_clocks_bytes(replay));
  for (int i = 1; i <= tree->child_count; i++) sct_join_clocks(replay, &all, gathering->of[i]);
  if (link->entry->variant != SCT_AWAITS_LOWER_RANKS) sct_free_gathering(link);
  if (tree->has_parent)
    tell(replay, link, SCT_COLLECTIVE_UP, tree->parent, &all);
  else
    descend(replay, link, -1, &all);
}

void sct_enter_collective(struct sct_replay *replay, struct sct_link *link) {
  if (link->entry->variant == SCT_BROADCASTS)
    spread(replay, link, -1, &replay->clocks);
  else if (link->entry->variant < SCT_BROADCASTS)
    gather(replay, link, 0, &replay->clocks);
}

void sct_take_collective(struct sct_replay *replay, const struct sct_letter *letter) {
  const struct sct_circle *circle = circle_of(replay, letter);
  if (!circle || letter->number < circle->turns.from || letter->number >= circle->turns.to) return;
  struct sct_link *link = &replay->links.at[circle->links.at[letter->number - circle->first_turn]];
  const struct sct_clocks *clocks = (const struct sct_clocks *)(letter + 1);
  if (letter->kind == SCT_COLLECTIVE_DOWN) descend(replay, link, letter->from, clocks);
  for (int i = 0; letter->kind == SCT_COLLECTIVE_UP && i < circle->tree.child_count; i++)
    if (circle->tree.children[i] == letter->from) gather(replay, link, 1 + i, clocks);
}
