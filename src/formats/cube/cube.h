/* The parts of the Cube writer.
 *
 * Cube stores a row of all threads for each call-tree node, but ranks arrive one at a time. So each
 * rank's values go to a temporary file as one block, and are read back a band of rows at a time. */
#ifndef SCT_FORMATS_CUBE_CUBE_H
#define SCT_FORMATS_CUBE_CUBE_H

#include "profile/view.h"

#include <stdio.h>

struct sct_cube_region {
  const char *name, *paradigm, *role;
};

/* Node 0 is the root, whose parent is -1. */
struct sct_cube_node {
  int region, parent;
  int id; /* its place in depth-first preorder */
};

/* The profile's metrics follow these, by their numbers. */
enum {
  SCT_CUBE_TIME,
  SCT_CUBE_VISITS,
  SCT_CUBE_BYTES,
  SCT_CUBE_DETAILS, /* one for each kind */
  SCT_CUBE_STACKS = SCT_CUBE_DETAILS + SCT_DETAIL_KINDS,
  SCT_CUBE_OWN_METRICS
};

/* The time that threads lose in a timer. Cube's POP advisor takes all time as useful that is not in
 * a region of MPI or OpenMP, so each of these is a node under the timer. */
enum sct_cube_loss { SCT_CUBE_WAIT, SCT_CUBE_OVERHEAD, SCT_CUBE_IDLE, SCT_CUBE_LOSSES };

struct sct_cube_metric {
  const char *name, *unit, *description;
  bool inclusive; /* so that the children must be taken out of it */
  bool any_sign;
  bool whole;           /* stored as an unsigned integer */
  SCT_ARRAY(int) nodes; /* that have a row, in preorder; with none the metric is left out */
  size_t first_row;     /* among the rows of all metrics */
};

struct sct_cube_rank {
  int rank, threads;
  const char *host;
  int host_order; /* the first rank on its host */
  off_t block;    /* where its rows, of `threads` doubles each, start in the temporary file */
};

/* A detail or a frame of a call stack. It has a metric of its own kind, and leaves "time" alone. */
struct sct_cube_detail {
  int path, metric, node;
  int caller; /* the detail that it stands under, or -1 */
  const char *operation, *label;
  struct sct_ranking time;
};

struct sct_cube {
  const struct sct_profile *profile;
  SCT_ARRAY(struct sct_cube_region) regions;
  SCT_ARRAY(struct sct_cube_node) nodes;
  SCT_ARRAY(struct sct_cube_metric) metrics;
  SCT_ARRAY(struct sct_cube_rank) ranks; /* host by host, which is the order of Cube's columns */
  SCT_ARRAY(struct sct_cube_detail) details; /* by path */
  struct sct_names labels;
  int *node_of_path;
  struct sct_map region_index, node_index, row_index;
  size_t rows, locations;
  bool by_thread; /* there is detail of several threads to a rank */
  bool summed;    /* the profile has no detail, so one location stands for all ranks */
};

/* Fills in the details, but for their nodes. */
void sct_cube_choose_details(struct sct_cube *cube);
double sct_cube_detail_time(const struct sct_cube *cube, const struct sct_cube_detail *detail,
                            int rank);

/* Fills in the regions, nodes, metrics and rows from cube->profile. */
void sct_cube_lay_out(struct sct_cube *cube);
/* -1 if the profile has no such operation or loss, or the metric no such row. */
int sct_cube_operation_node(const struct sct_cube *cube, int path, const char *name);
int sct_cube_loss_node(const struct sct_cube *cube, int path, enum sct_cube_loss loss);
int sct_cube_row(const struct sct_cube *cube, int metric, int node);

/* Writes a block per rank and fills in the ranks. False, with errno set, if memory ran out. */
bool sct_cube_spool(struct sct_cube *cube, const struct sct_view *view, FILE *spool);

void sct_cube_print_anchor(const struct sct_cube *cube, FILE *out);

void sct_cube_free(struct sct_cube *cube);

#endif
