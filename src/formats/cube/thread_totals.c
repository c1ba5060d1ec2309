#include "formats/cube/thread_totals.h"

struct cursor {
  const sct_rows *rows;
  size_t next;
};

static int thread_of(const struct sct_row *row) { return row->thread < 0 ? 0 : row->thread; }

/* The place of the next row in the order of paths and threads. */
static uint64_t place_of(const struct cursor *cursor) {
  if (cursor->next == cursor->rows->count) return UINT64_MAX;
  const struct sct_row *row = &cursor->rows->at[cursor->next];
  return sct_map_pair(row->path, thread_of(row));
}

void sct_each_thread_total(const struct sct_process *process, sct_total_visitor *visit,
                           void *data) {
  struct cursor rows = {&process->rows, 0}, shares = {&process->shares, 0};
  for (;;) {
    uint64_t place = place_of(&rows) < place_of(&shares) ? place_of(&rows) : place_of(&shares);
    if (place == UINT64_MAX) return;
    struct sct_row total = {.path = (int)(place >> 32), .thread = (int)(uint32_t)place};
    bool covered = false;
    for (; place_of(&shares) == place; covered = true)
      sct_row_add(&total, &process->shares.at[shares.next++]);
    total.calls = 0;
    while (place_of(&rows) == place) {
      const struct sct_row *row = &process->rows.at[rows.next++];
      covered |= row->thread == SCT_SERIAL_PHASE;
      if (row->enclosed && covered)
        total.calls += row->calls;
      else
        sct_row_add(&total, row);
    }
    visit(&total, data);
    sct_row_free(&total);
  }
}
