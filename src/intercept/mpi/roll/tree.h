/* Collects the answers of the ranks that turn up, without knowing beforehand which ones will. */
#ifndef SCT_INTERCEPT_MPI_ROLL_TREE_H
#define SCT_INTERCEPT_MPI_ROLL_TREE_H

#include "intercept/mpi/roll/board.h"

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
