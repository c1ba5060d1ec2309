/* The few slowest calls of each timer that matters. */
#include "report/source.h"

/* Timers that overlap can each fill the run, and the page holds every row. */
enum { MOST_TIMERS = 250 };

static const struct sct_column took = {"took", "Took", SCT_IN_SECONDS,
                                       .help = "The length of the call."},
                               rank = {"rank", "Rank", SCT_AS_ID, .help = "That made it."},
                               thread = {"thread", "Thread", SCT_AS_ID,
                                         .help = "That made it, if it was in a parallel region."},
                               began = {"began", "Began", SCT_AS_TEXT,
                                        .help = "The local time of its start."},
                               into_run = {"at", "Into the run", SCT_IN_SECONDS,
                                           .help = "Its start, from that of the run."};

static void fill(struct sct_table *table, const struct sct_source *source) {
  double origin = sct_run_origin(source->profile);
  int listed = 0;
  SCT_EACH (timer, source->timers) {
    const struct sct_path *path = *timer;
    if (!path->history.count || path->calls <= (uint64_t)path->time.count ||
        path->time.max < SCT_NOTABLE * source->length)
      continue;
    if (++listed > MOST_TIMERS) break;
    SCT_EACH (call, path->history.at->slowest) {
      sct_add_row(table, sct_path_number(source, path),
                  sct_word(table->report, "call %s", sct_grouped((double)call->number).text), 0);
      sct_put(table, took, call->seconds);
      sct_put(table, rank, source->several_ranks ? (double)call->rank : NAN);
      sct_put(table, thread, call->thread >= 0 ? (double)call->thread : NAN);
      sct_put(table, began,
              call->at > 0 ? sct_word_cell(table->report, sct_local_time(call->at).text) : NAN);
      sct_put(table, into_run, origin > 0 && call->at > 0 ? fmax(0, call->at - origin) : NAN);
    }
  }
}

const struct sct_table_type sct_slowest_calls_table = {"slowest_calls", "Slowest calls", 0, fill};
