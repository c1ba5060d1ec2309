/* Boards: places outside the program's communicators where a rank posts short texts for others. */
#ifndef SCT_INTERCEPT_MPI_ROLL_BOARD_H
#define SCT_INTERCEPT_MPI_ROLL_BOARD_H

#include <stdbool.h>

/* With the final NUL. A text must fit into the port name of any MPI. */
enum { SCT_BOARD_TEXT = 200 };

struct sct_board {
  /* Each key is posted once per author. */
  bool (*post)(int author, const char *key, const char *text);
  /* False if it is not there yet. */
  bool (*read)(int author, const char *key, char text[SCT_BOARD_TEXT]);
};

/* Those who meet on one board: the ranks of a node, one rank of each node, or all ranks. */
struct sct_stage {
  const struct sct_board *board;
  int place, places;
  const int *authors; /* who signs in at each place; NULL if that is the place's own number */
};

enum { SCT_MOST_STAGES = 2 };

/* Each fills in the stages, the smallest first, and returns their number: 0 if it cannot serve. */
int sct_pmix_stages(struct sct_stage *stages, int rank, int size);
int sct_name_service_stages(struct sct_stage *stages, int rank, int size);

/* Takes back this rank's posts, as a name server may outlive the job. */
void sct_name_service_clear(void);

/* A rank that has signed in always does the rest, unless it or the board breaks down. The others
 * take it for that after so many times their patience. */
enum { SCT_ROLL_BREAKDOWN = 40 };

struct sct_roll {
  int rank, size;
  double patience;        /* seconds after which a rank that has not signed in is passed over */
  unsigned char *answers; /* one per rank, from 1 to 25, or 0 for a rank that is absent */
  char *text;             /* room for size + SCT_BOARD_TEXT characters */
  /* The ranks through which this one turned out to be joined to the others. */
  bool has_parent;
  int parent, child_count, children[SCT_MOST_STAGES * 32];
};

/* Call it with only this rank's answer filled in. All ranks that then have an answer hold the same
 * answers. A rank that came too late finds its own gone. False if the board does not work. */
bool sct_roll_collect(struct sct_roll *roll, const struct sct_stage *stages, int count);

#endif
