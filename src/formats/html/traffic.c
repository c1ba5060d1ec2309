/* The page's matrix of who talks to whom. */
#include "analysis/timeline/timeline.h"
#include "formats/html/page.h"

static bool starts_block(int rank, int block, int ranks) {
  return rank < ranks && rank % block == 0;
}

static void print_cell(struct sct_json *json, const struct sct_traffic *cell, int block) {
  sct_json_open(json, NULL, '{');
  sct_json_integer(json, "from", cell->from / block);
  sct_json_integer(json, "to", cell->to / block);
  sct_json_number(json, "bytes", cell->bytes);
  sct_json_number(json, "messages", cell->messages);
  sct_page_number(json, "waiting", cell->waiting);
  if (cell->crossing_messages > 0) {
    sct_json_number(json, "crossingBytes", cell->crossing_bytes);
    sct_json_number(json, "crossingMessages", cell->crossing_messages);
  }
  sct_json_close(json, '}');
}

void sct_page_traffic(struct sct_json *json, const struct sct_profile *profile) {
  const struct sct_replayed *replayed = &profile->replayed;
  int ranks = profile->run.ranks, block = replayed->block > 0 ? replayed->block : 1;
  int blocks = (ranks + block - 1) / block;
  if (!sct_shows_replay(profile) || !replayed->traffic.count || blocks > SCT_MOST_BLOCKS) return;
  sct_json_open(json, "traffic", '{');
  sct_json_integer(json, "ranksPerBlock", block);
  sct_json_integer(json, "blocks", blocks);
  sct_json_open(json, "cells", '[');
  SCT_EACH (cell, replayed->traffic)
    if (starts_block(cell->from, block, ranks) && starts_block(cell->to, block, ranks))
      print_cell(json, cell, block);
  sct_json_close(json, ']');
  sct_json_close(json, '}');
}
