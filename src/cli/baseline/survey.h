/* What a measuring helper finds out. All of it is complete on rank 0 alone. */
#ifndef SCT_CLI_BASELINE_SURVEY_H
#define SCT_CLI_BASELINE_SURVEY_H

#include "base/file.h"
#include "base/memory.h"
#include "cli/baseline/probes.h"

/* Seconds per call, in the fastest, the median and the mean batch. */
struct sct_timing {
  const char *operation;
  int ranks, nodes, bytes;
  double best, median, mean;
};

struct sct_survey {
  int rank, ranks;
  int *node_of;            /* for each rank, the lowest rank of its node */
  SCT_ARRAY(char *) hosts; /* one per node */
  size_t memory;
  bool crowded;   /* a node has more ranks than processors */
  bool truncated; /* the memory limit left out some sizes */
  SCT_ARRAY(struct sct_timing) timings;
};

/* Collective over the team. */
struct sct_timing sct_time_probe(const struct sct_team *team, const struct sct_probe *probe,
                                 int bytes);

/* The share of timings that were disturbed, and whether that is too much to trust them. */
double sct_survey_noise(const struct sct_survey *survey);
bool sct_survey_is_noisy(const struct sct_survey *survey);

/* `data` is the survey. */
sct_file_filler sct_survey_write;

#endif
