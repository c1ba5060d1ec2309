/* Runs the roll call's tree with threads for ranks, on boards in memory. Some ranks are absent, and
 * some sign in about when the others stop waiting. Prints how many ranks ended up together. */
#include "intercept/mpi/roll/board.h"

#include <pthread.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { RANKS = 600, NODES = 25 };

static unsigned char answers[RANKS][RANKS];
static int absent_in_8, latest_ms, stage_count;
static double patience;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool use(ACTION action, char board, int author, const char *key, char *text) {
  char name[64];
  snprintf(name, sizeof name, "%c%d%s", board, author, key);
  pthread_mutex_lock(&lock);
  ENTRY *found = hsearch((ENTRY){name, NULL}, FIND);
  if (found && action == FIND) memcpy(text, found->data, strlen(found->data) + 1);
  if (!found && action == ENTER) hsearch((ENTRY){strdup(name), strdup(text)}, ENTER);
  pthread_mutex_unlock(&lock);
  return (found != NULL) == (action == FIND);
}

static bool post_a(int author, const char *key, const char *text) {
  return use(ENTER, 'a', author, key, (char *)text);
}
static bool post_b(int author, const char *key, const char *text) {
  return use(ENTER, 'b', author, key, (char *)text);
}
static bool read_a(int author, const char *key, char text[SCT_BOARD_TEXT]) {
  return use(FIND, 'a', author, key, text);
}
static bool read_b(int author, const char *key, char text[SCT_BOARD_TEXT]) {
  return use(FIND, 'b', author, key, text);
}

static unsigned scrambled(int rank) { return (unsigned)rank * 2654435761U >> 12; }

static void *take_part(void *own) {
  static const struct sct_board local = {post_a, read_a}, central = {post_b, read_b};
  int rank = (int)((unsigned char(*)[RANKS])own - answers), neighbours[RANKS / NODES];
  if ((int)(scrambled(rank) % 8) < absent_in_8) return NULL;
  usleep(1000 * (scrambled(rank) / 8 % (unsigned)latest_ms));
  for (int i = 0; i < RANKS / NODES; i++) neighbours[i] = rank % NODES + i * NODES;
  struct sct_stage stages[] = {{&local, rank / NODES, RANKS / NODES, neighbours},
                               {&central, rank % NODES, NODES, NULL}};
  if (stage_count == 1) stages[0] = (struct sct_stage){&local, rank, RANKS, NULL};
  char text[RANKS + SCT_BOARD_TEXT];
  answers[rank][rank] = (unsigned char)(1 + rank % 3);
  sct_roll_collect(&(struct sct_roll){rank, RANKS, patience, own, text}, stages, stage_count);
  return NULL;
}

int main(int argc, char **argv) {
  stage_count = atoi(argv[1]), absent_in_8 = atoi(argv[2]);
  latest_ms = atoi(argv[3]), patience = atof(argv[4]);
  hcreate(100UL * RANKS);
  pthread_t threads[RANKS];
  for (int rank = 0; rank < RANKS; rank++)
    pthread_create(&threads[rank], NULL, take_part, answers[rank]);
  for (int rank = 0; rank < RANKS; rank++) pthread_join(threads[rank], NULL);
  int most = 0;
  for (int rank = 0; rank < RANKS; rank++) {
    int company = 0;
    for (int other = 0; other < RANKS && answers[rank][rank]; other++) {
      if (!answers[rank][other]) continue;
      /* Ranks that differed here would wait for each other for ever. */
      if (answers[rank][other] != 1 + other % 3 ||
          memcmp(answers[rank], answers[other], RANKS) != 0)
        return 1;
      company++;
    }
    if (company > most) most = company;
  }
  printf("%d\n", most);
  return 0;
}
