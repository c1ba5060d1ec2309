#include "profile/fold.h"

static int order_lines(const void *left, const void *right) {
  const struct sct_line *a = left, *b = right;
  int order = SCT_ORDER(a->context, b->context);
  if (!order) order = SCT_ORDER(a->sum.timer, b->sum.timer);
  /* As an unsigned number, the serial phase comes last. */
  return order ? order : SCT_ORDER((unsigned)a->sum.thread, (unsigned)b->sum.thread);
}

static struct sct_map first_timers_by_name(const struct sct_process *process) {
  struct sct_map first = {0};
  for (size_t i = process->timers.count; i-- > 0;)
    sct_map_put(&first, (uintptr_t)process->timers.at[i], 0, (int)i);
  return first;
}

sct_lines sct_lines_of(const struct sct_profile *profile, const struct sct_process *process,
                       int context, bool by_name) {
  int merging = profile->run.threaded ? profile->choices.merging : SCT_APART;
  struct sct_map first = by_name ? first_timers_by_name(process) : (struct sct_map){0};
  struct sct_map known = {0};
  sct_lines lines = {0};
  SCT_EACH (row, process->rows) {
    bool serial = row->thread == SCT_SERIAL_PHASE;
    struct sct_line key = {profile->paths.at[row->path].context,
                           {.timer = row->timer, .thread = row->thread}};
    if (row->timer < 0 || (context != SCT_ALL_CONTEXTS && key.context != context) ||
        merging == (serial ? SCT_PARALLEL_ONLY : SCT_SERIAL_ONLY))
      continue;
    if (serial && merging == SCT_MERGED) key.sum.thread = 0;
    if (by_name) key.sum.timer = sct_map_get(&first, (uintptr_t)process->timers.at[row->timer], 0);
    uint64_t place = sct_map_pair(key.sum.timer, key.sum.thread);
    int line = sct_map_get(&known, place, (uint64_t)key.context);
    if (line < 0) {
      line = (int)lines.count;
      *SCT_PUSH(lines) = key;
      sct_map_put(&known, place, (uint64_t)key.context, line);
    }
    sct_row_add(&lines.at[line].sum, row);
  }
  sct_map_free(&first);
  sct_map_free(&known);
  SCT_SORT(lines, order_lines);
  return lines;
}

void sct_lines_free(sct_lines *lines) {
  SCT_EACH (line, *lines) sct_row_free(&line->sum);
  free(lines->at);
  *lines = (sct_lines){0};
}

static void add_line(struct sct_cell *cell, const struct sct_row *line, int rank, bool rates) {
  struct sct_spread time = sct_spread_of(line->time, rank);
  sct_spread_add(&cell->time, &time);
  SCT_EACH (tally, line->tallies) {
    double value = !rates ? tally->sum : line->time > 0 ? tally->sum / line->time : 0;
    struct sct_spread one = sct_spread_of(value, rank);
    sct_spread_add(sct_cell_counter(cell, tally->counter), &one);
  }
}

sct_cells sct_cells_of(const struct sct_profile *profile, const struct sct_process *process,
                       int context) {
  sct_lines lines = sct_lines_of(profile, process, context, true);
  sct_cells cells = {0};
  struct sct_cell *cell = NULL;
  SCT_EACH (line, lines) {
    struct sct_cell key = {.name = process->timers.at[line->sum.timer],
                           .context = line->context,
                           .thread = line->sum.thread};
    if (key.thread >= 0 && profile->choices.thread == SCT_REDUCED) key.thread = SCT_PARALLEL_PHASE;
    if (!cell || cell->name != key.name || cell->context != key.context ||
        cell->thread != key.thread) {
      cell = SCT_PUSH(cells);
      *cell = key;
    }
    add_line(cell, &line->sum, process->rank, profile->choices.events == SCT_EVENT_RATES);
  }
  sct_lines_free(&lines);
  return cells;
}

void sct_cells_free(sct_cells *cells) {
  SCT_EACH (cell, *cells) free(cell->counters.at);
  free(cells->at);
  *cells = (sct_cells){0};
}
