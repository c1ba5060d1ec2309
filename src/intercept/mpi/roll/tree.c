/* Each rank signs in at its place. The places form a binary tree of aligned blocks, in which a
 * block is led by the first rank that has signed in. Answers go up from leader to leader, and the
 * root sends them all down again: O(log P) steps, with a few posts and reads per rank.
 *
 * Only signing in has a deadline, and ranks may differ on whether another one met it. That cannot
 * leave one waiting for another later on: a child names its parent, a parent takes only the
 * children that name it, and the root's list alone says who belongs. */
#include "intercept/mpi/roll/board.h"

#include "base/clocks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NOBODY = -1, KEY_SIZE = 24, PIECE = SCT_BOARD_TEXT - 2 };

struct meeting {
  struct sct_roll *roll;
  const struct sct_stage *stage;
  double deadline; /* for signing in */
  int parent;
};

static double now(void) { return sct_seconds_on(CLOCK_MONOTONIC); }

static bool wait_for(const struct sct_stage *stage, int author, const char *key,
                     char text[SCT_BOARD_TEXT], double deadline) {
  /* The more ranks poll and the longer they have, the less often, to spare the server. */
  long pause = 100000 + 5000L * stage->places;
  while (!stage->board->read(author, key, text)) {
    if (now() > deadline) return false;
    nanosleep(&(struct timespec){pause / 1000000000, pause % 1000000000}, NULL);
    if (pause < 50000000 + 100000L * stage->places) pause += pause / 4;
  }
  return true;
}

static int author_at(const struct sct_stage *stage, int place) {
  return stage->authors ? stage->authors[place] : place;
}

/* The rank that leads the block of `width` places from `first`, or NOBODY. */
static int leader_of(const struct meeting *meeting, int first, int width) {
  const struct sct_stage *stage = meeting->stage;
  char text[SCT_BOARD_TEXT];
  for (int place = first; place < first + width && place < stage->places; place++)
    if (wait_for(stage, author_at(stage, place), "here", text, meeting->deadline))
      return (int)strtol(text, NULL, 10);
  return NOBODY;
}

/* A list is its addressee's rank and then runs of equal answers, as in "4b12ab3". Each piece of it
 * starts with M if more follow, or else with E. */
static void post_list(const struct meeting *meeting, const char *kind) {
  const struct sct_roll *roll = meeting->roll;
  char *end = roll->text + sprintf(roll->text, "%d", meeting->parent);
  for (int first = 0, next = 0; first < roll->size; first = next) {
    while (next < roll->size && roll->answers[next] == roll->answers[first]) next++;
    *end++ = (char)('a' + roll->answers[first]);
    if (next - first > 1) end += sprintf(end, "%d", next - first);
  }
  *end = '\0';
  int number = 0;
  for (const char *piece = roll->text; piece < end; piece += PIECE) {
    char key[KEY_SIZE], text[SCT_BOARD_TEXT];
    snprintf(key, sizeof key, "%s%d", kind, number++);
    snprintf(text, sizeof text, "%c%.*s", end - piece > PIECE ? 'M' : 'E', PIECE, piece);
    meeting->stage->board->post(roll->rank, key, text);
  }
}

/* Into roll->text. */
static bool read_list(const struct meeting *meeting, int author, const char *kind) {
  const struct sct_roll *roll = meeting->roll;
  double deadline = now() + SCT_ROLL_BREAKDOWN * roll->patience;
  for (int number = 0; number * PIECE <= roll->size + KEY_SIZE; number++) {
    char key[KEY_SIZE], text[SCT_BOARD_TEXT];
    snprintf(key, sizeof key, "%s%d", kind, number);
    if (!wait_for(meeting->stage, author, key, text, deadline)) return false;
    size_t offset = (size_t)number * PIECE;
    snprintf(roll->text + offset, (size_t)roll->size + SCT_BOARD_TEXT - offset, "%s", text + 1);
    if (*text != 'M') return true;
  }
  return false;
}

static void add_list(struct sct_roll *roll) {
  char *next = roll->text + strspn(roll->text, "-0123456789");
  for (int rank = 0; *next;) {
    unsigned char answer = (unsigned char)(*next++ - 'a');
    long run = strtol(next, &next, 10);
    for (run = run ? run : 1; run > 0 && rank < roll->size; run--) roll->answers[rank++] |= answer;
  }
}

static bool go_up(struct meeting *meeting) {
  struct sct_roll *roll = meeting->roll;
  const struct sct_stage *stage = meeting->stage;
  char text[SCT_BOARD_TEXT];
  snprintf(text, sizeof text, "%d", roll->rank);
  if (!stage->board->post(author_at(stage, stage->place), "here", text)) return false;
  for (int width = 1; width < stage->places && meeting->parent == NOBODY; width *= 2) {
    int sibling = (stage->place / width ^ 1) * width, leader = leader_of(meeting, sibling, width);
    if (sibling < stage->place) {
      meeting->parent = leader;
    } else if (leader != NOBODY && read_list(meeting, leader, "up") &&
               strtol(roll->text, NULL, 10) == roll->rank) {
      add_list(roll);
      roll->children[roll->child_count++] = leader;
    }
  }
  post_list(meeting, "up");
  return true;
}

bool sct_roll_collect(struct sct_roll *roll, const struct sct_stage *stages, int count) {
  struct meeting meetings[SCT_MOST_STAGES];
  double start = now();
  int reached = 0;
  do {
    /* The root of one stage goes on to the next, perhaps after waiting out the first deadline. */
    meetings[reached] =
        (struct meeting){roll, &stages[reached], start + (reached + 1) * roll->patience, NOBODY};
    if (!go_up(&meetings[reached])) break;
  } while (meetings[reached++].parent == NOBODY && reached < count);
  if (!reached) return false;
  const struct meeting *last = &meetings[reached - 1];
  roll->parent = last->parent;
  roll->has_parent = last->parent != NOBODY;
  if (roll->has_parent) {
    memset(roll->answers, 0, (size_t)roll->size);
    if (read_list(last, last->parent, "down")) add_list(roll);
  }
  while (reached--) post_list(&meetings[reached], "down");
  return true;
}
