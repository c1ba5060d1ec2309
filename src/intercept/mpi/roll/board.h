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

#endif
