
#include "formats/html/page.h"
#include "profile/fold.h"

#include <math.h>

enum {
  /* A cell takes a character, so all maps take half of a 5 MB page. */
  ALL_CELLS = 2500000,
  MOST_COLUMNS = 4096,
  MOST_ROWS = 64,
  /* Threads are binned before ranks get fewer columns than these. */
  WANTED_COLUMNS = 256,
  MOST_DIGITS = 3,
};

struct extreme {
  double value;
  int rank, thread;
  const char *host;
};

struct sct_heat_map {
  float *cells; /* row by row; NAN where nothing ran */
  int first_rank, ranks, ranks_per_column, columns;
  int threads_per_row, rows, used_threads;
  struct extreme high, low;
  double sum;
  int64_t count;
};

static int least(int a, int b) { return a < b ? a : b; }
static int clamp(int value, int limit) { return value < 0 ? 0 : least(value, limit - 1); }
static int parts(int whole, int size) { return whole > 0 ? (whole - 1) / size + 1 : 1; }

static void shape(struct sct_heat_map *map, const struct sct_heat *heat, int path) {
  const struct sct_profile *profile = heat->profile;
  const struct sct_context *context = &profile->contexts.at[profile->paths.at[path].context];
  bool bounded = context->first_rank <= context->last_rank;
  map->first_rank = bounded ? context->first_rank : 0;
  map->ranks = bounded ? context->last_rank - context->first_rank + 1 : profile->run.ranks;
  int rows = least(parts(heat->cells, least(map->ranks, WANTED_COLUMNS)), MOST_ROWS);
  map->threads_per_row = parts(profile->run.threads, rows);
  map->rows = parts(profile->run.threads, map->threads_per_row);
  map->ranks_per_column = parts(map->ranks, least(heat->cells / map->rows, MOST_COLUMNS));
  map->columns = parts(map->ranks, map->ranks_per_column);
  size_t count = (size_t)map->rows * (size_t)map->columns;
  map->cells = sct_alloc(count, sizeof *map->cells);
  for (size_t i = 0; i < count; i++) map->cells[i] = NAN;
}

static struct sct_heat_map *map_of(const struct sct_heat *heat, int path, int layer) {
  return &heat->maps[(size_t)path * SCT_HEAT_LAYERS + (size_t)layer];
}

static void add(const struct sct_heat *heat, const struct sct_process *process,
                const struct sct_row *total, int layer, double value) {
  if (!isfinite(value)) return;
  struct sct_heat_map *map = map_of(heat, total->path, layer);
  if (!map->cells) shape(map, heat, total->path);
  struct extreme here = {value, process->rank, total->thread, process->host};
  if (!map->count || value > map->high.value) map->high = here;
  if (!map->count || value < map->low.value) map->low = here;
  if (here.thread >= map->used_threads) map->used_threads = here.thread + 1;
  map->sum += value;
  map->count++;
  int row = clamp(here.thread / map->threads_per_row, map->rows);
  int column = clamp((here.rank - map->first_rank) / map->ranks_per_column, map->columns);
  float *cell = &map->cells[row * map->columns + column];
  *cell = fmaxf(*cell, (float)value);
}

static void add_process(const struct sct_process *process, void *data) {
  struct sct_heat *heat = data;
  if (heat->hosts && process->rank < heat->profile->run.ranks)
    heat->hosts[process->rank] = process->host;
  sct_totals totals = sct_fold(heat->profile, process,
                               (struct sct_fold){SCT_BY_PATH, SCT_MERGED, SCT_ALL_CONTEXTS});
  SCT_EACH (total, totals) {
    add(heat, process, &total->sum, SCT_HEAT_TIME, total->sum.time);
    if (process->observed)
      add(heat, process, &total->sum, SCT_HEAT_USEFUL, sct_row_useful(&total->sum));
  }
  sct_totals_free(&totals);
}

bool sct_heat_gather(struct sct_heat *heat, const struct sct_view *view) {
  const struct sct_profile *profile = view->profile;
  size_t maps = profile->paths.count * SCT_HEAT_LAYERS;
  *heat = (struct sct_heat){.profile = profile, .cells = parts(ALL_CELLS, (int)maps + !maps)};
  heat->maps = sct_alloc(maps, sizeof *heat->maps);
  if (view->each_process && profile->run.ranks <= MOST_COLUMNS)
    heat->hosts = sct_alloc((size_t)profile->run.ranks, sizeof *heat->hosts);
  return sct_each_process(view, SCT_ALL_CONTEXTS, add_process, heat);
}

static void print_extreme(struct sct_json *json, const char *key, const struct extreme *extreme) {
  sct_json_open(json, key, '{');
  sct_page_number(json, "value", extreme->value);
  sct_json_integer(json, "rank", extreme->rank);
  sct_json_integer(json, "thread", extreme->thread);
  sct_json_string(json, "host", extreme->host);
  sct_json_close(json, '}');
}

/* Each cell is its position between the extremes, in base 64. */
static void print_cells(struct sct_json *json, const struct sct_heat_map *map, int count,
                        int digits) {
  static const char alphabet[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char *text = sct_alloc((size_t)count * (size_t)digits + 1, 1), *end = text;
  double top = (1 << 6 * digits) - 1, range = map->high.value - map->low.value;
  for (int i = 0; i < count; i++) {
    double position = range > 0 ? (map->cells[i] - map->low.value) / range : 0;
    unsigned level = (unsigned)lround(top * fmin(fmax(position, 0), 1));
    for (int digit = digits; digit-- > 0;)
      *end++ = (char)(isnan(map->cells[i]) ? '.' : alphabet[level >> 6 * digit & 63]);
  }
  sct_json_string(json, "cells", text);
  free(text);
}

void sct_heat_print(const struct sct_heat *heat, int path, struct sct_json *json) {
  static const char *const keys[SCT_HEAT_LAYERS] = {"timeMap", "usefulMap"};
  for (int layer = 0; layer < SCT_HEAT_LAYERS; layer++) {
    const struct sct_heat_map *map = map_of(heat, path, layer);
    if (!map->count) continue;
    int count = least(parts(map->used_threads, map->threads_per_row), map->rows) * map->columns;
    int digits = least(heat->cells / count, MOST_DIGITS);
    sct_json_open(json, keys[layer], '{');
    sct_json_integer(json, "firstRank", map->first_rank);
    sct_json_integer(json, "ranks", map->ranks);
    sct_json_integer(json, "ranksPerColumn", map->ranks_per_column);
    sct_json_integer(json, "threads", map->used_threads);
    sct_json_integer(json, "threadsPerRow", map->threads_per_row);
    sct_page_number(json, "mean", map->sum / (double)map->count);
    print_extreme(json, "high", &map->high);
    print_extreme(json, "low", &map->low);
    sct_json_integer(json, "digits", digits);
    print_cells(json, map, count, digits);
    sct_json_close(json, '}');
  }
}

void sct_heat_free(struct sct_heat *heat) {
  for (size_t i = 0; i < heat->profile->paths.count * SCT_HEAT_LAYERS; i++)
    free(heat->maps[i].cells);
  free(heat->maps);
  free((void *)heat->hosts);
}
