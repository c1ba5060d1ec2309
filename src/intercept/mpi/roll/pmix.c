/* PMIx as a board, where the MPI library has loaded and started it. We neither link it nor need its
 * header: the few types and numbers below are fixed by the PMIx standard's ABI.
 *
 * The ranks of a node meet through PMIx_Put and PMIx_Get, which their node's server answers. One
 * rank of each node then goes on with PMIx_Publish, so the central server's work follows the number
 * of nodes. PMIx_Get will not do for that step, as PRRTE sits on a request for another node's key
 * for a second if the key is not there yet. Slurm answers at once but has no PMIx_Publish, so there
 * all ranks meet through PMIx_Get. */
#include "intercept/mpi/roll/board.h"

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BOOL = 1, STRING = 3, INT = 6 }; /* types of values */
enum { GLOBAL_SCOPE = 3, NOT_FOUND = -46, WHOLE_JOB = -2, KEY_SIZE = 512 };

struct value {
  uint16_t type;
  union {
    bool flag;
    int integer;
    char *string;
    double aligned;
    void *largest[3];
  };
};

struct process {
  char job[256];
  uint32_t rank;
};

struct info {
  char key[KEY_SIZE];
  uint32_t flags;
  struct value value;
};

struct published {
  struct process author;
  char key[KEY_SIZE];
  struct value value;
};

static struct {
  int (*Initialized)(void);
  int (*Put)(uint8_t scope, const char *key, struct value *value);
  int (*Commit)(void);
  int (*Get)(const struct process *, const char *key, const struct info *, size_t, struct value **);
  int (*Publish)(const struct info *, size_t);
  int (*Lookup)(struct published *, size_t, const struct info *, size_t);
  int (*Resolve_nodes)(const char *job, char **nodes);
  void *Group_construct; /* marks PMIx 4; older ones may not show what is put after MPI_Init */
} pmix;

static struct process self;
static int *neighbours, neighbour_count; /* the ranks of this node */

static void *find(void *library, const char *name) {
  void *function = dlsym(RTLD_DEFAULT, name);
  return function || !library ? function : dlsym(library, name);
}

static bool find_functions(void) {
  /* Open MPI 4 loads it for a plugin, out of the sight of RTLD_DEFAULT. */
  void *library = dlopen("libpmix.so.2", RTLD_LAZY | RTLD_NOLOAD);
#define FIND(name) (pmix.name = find(library, "PMIx_" #name))
  bool found = FIND(Initialized) && FIND(Put) && FIND(Commit) && FIND(Get) && FIND(Publish) &&
               FIND(Lookup) && FIND(Resolve_nodes) && FIND(Group_construct);
  if (library) dlclose(library);
  return found;
}

static bool is_neighbour(int rank) {
  for (int i = 0; i < neighbour_count; i++)
    if (neighbours[i] == rank) return true;
  return false;
}

/* To be freed; NULL if it is not there. */
static char *get_string(int rank, const char *key) {
  /* The first keeps this node's server from waiting for a key, but also from asking other nodes. */
  static const struct info at_once = {"pmix.immediate", 0, {BOOL, .flag = true}},
                           soon = {"pmix.timeout", 0, {INT, .integer = 1}};
  bool local = rank == WHOLE_JOB || rank == (int)self.rank || is_neighbour(rank);
  struct process author = self;
  author.rank = (uint32_t)rank;
  struct value *value = NULL;
  if (pmix.Get(&author, key, local ? &at_once : &soon, 1, &value) != 0 || !value) return NULL;
  char *string = value->type == STRING ? value->string : NULL;
  free(value);
  return string;
}

static bool hand_over(char *string, char text[SCT_BOARD_TEXT]) {
  if (!string) return false;
  snprintf(text, SCT_BOARD_TEXT, "%s", string);
  free(string);
  return true;
}

static bool put(int author, const char *key, const char *text) {
  (void)author;
  char name[KEY_SIZE];
  snprintf(name, sizeof name, "sct.%s", key);
  struct value value = {STRING, .string = (char *)text};
  return pmix.Put(GLOBAL_SCOPE, name, &value) == 0 && pmix.Commit() == 0;
}

static bool get(int author, const char *key, char text[SCT_BOARD_TEXT]) {
  char name[KEY_SIZE];
  snprintf(name, sizeof name, "sct.%s", key);
  return hand_over(get_string(author, name), text);
}

static void public_name(char name[KEY_SIZE], int author, const char *key) {
  snprintf(name, KEY_SIZE, "sct.%d.%s.%s", author, key, self.job);
}

static bool publish(int author, const char *key, const char *text) {
  struct info info = {.value = {STRING, .string = (char *)text}};
  public_name(info.key, author, key);
  return pmix.Publish(&info, 1) == 0;
}

static bool look_up(int author, const char *key, char text[SCT_BOARD_TEXT]) {
  struct published found = {0};
  public_name(found.key, author, key);
  return pmix.Lookup(&found, 1, NULL, 0) == 0 && found.value.type == STRING &&
         hand_over(found.value.string, text);
}

static bool can_publish(void) {
  struct published nothing = {.key = "sct.nothing"};
  return pmix.Lookup(&nothing, 1, NULL, 0) == NOT_FOUND;
}

/* Returns this rank's place among them, or -1. */
static int find_neighbours(void) {
  char *list = get_string(WHOLE_JOB, "pmix.lpeers"), *rest = list;
  int place = -1;
  neighbours = list ? malloc((strlen(list) / 2 + 1) * sizeof *neighbours) : NULL;
  for (char *word; neighbours && (word = strsep(&rest, ",")) && *word; neighbour_count++) {
    neighbours[neighbour_count] = (int)strtol(word, NULL, 10);
    if (neighbours[neighbour_count] == (int)self.rank) place = neighbour_count;
  }
  free(list);
  return place;
}

static bool find_node(struct sct_stage *stage) {
  char *own = get_string((int)self.rank, "pmix.hname"), *list = NULL;
  if (own) pmix.Resolve_nodes(self.job, &list);
  stage->place = -1;
  for (char *rest = list, *name; (name = strsep(&rest, ",")); stage->places++)
    if (strcmp(name, own) == 0) stage->place = stage->places;
  free(list);
  free(own);
  return stage->place >= 0;
}

int sct_pmix_stages(struct sct_stage *stages, int rank, int size) {
  static const struct sct_board by_rank = {put, get}, central = {publish, look_up};
  const char *job = getenv("PMIX_NAMESPACE");
  if (!job || !find_functions() || !pmix.Initialized()) return 0;
  snprintf(self.job, sizeof self.job, "%s", job);
  self.rank = (uint32_t)rank;
  int place = find_neighbours();
  if (place < 0) return 0;
  stages[0] = (struct sct_stage){&by_rank, place, neighbour_count, neighbours};
  stages[1] = (struct sct_stage){.board = &central};
  if (neighbour_count == size) return 1;
  if (can_publish() && find_node(&stages[1])) return 2;
  stages[0] = (struct sct_stage){&by_rank, rank, size, NULL};
  return 1;
}
