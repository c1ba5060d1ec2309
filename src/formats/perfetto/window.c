/* A slice here is a pair of "B" and "E" events. The "X" events of a trace are thus still only the
 * recent or slowest calls, which is how scripts find those. */
#include "formats/perfetto/window.h"

#include "analysis/timeline/timeline.h"

#include <math.h>

struct window {
  struct sct_json *json;
  const struct sct_timeline *timeline;
  int process, last_track;
  int message_tracks[SCT_MOST_LANES];
};

void sct_trace_name(struct sct_json *json, int process, int track, char *name) {
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "ph", "M");
  sct_json_string(json, "name", track ? "thread_name" : "process_name");
  sct_json_integer(json, "pid", process);
  if (track) sct_json_integer(json, "tid", track);
  sct_json_open(json, "args", '{');
  sct_json_string(json, "name", name);
  sct_json_close(json, '}');
  sct_json_close(json, '}');
  free(name);
}

/* Frees `name`. */
static int new_track(struct window *window, char *name) {
  sct_trace_name(window->json, window->process, ++window->last_track, name);
  return window->last_track;
}

static void open_event(struct window *window, const char *phase, int track, double seconds) {
  sct_json_open(window->json, NULL, '{');
  sct_json_string(window->json, "ph", phase);
  sct_json_integer(window->json, "pid", window->process);
  sct_json_integer(window->json, "tid", track);
  sct_json_number(window->json, "ts", round(seconds * 1e9) / 1e3);
}

/* The caller adds the slice's arguments, and calls close_arguments(). */
static void begin_slice(struct window *window, int track, double seconds, const char *category,
                        const char *name) {
  open_event(window, "B", track, seconds);
  sct_json_string(window->json, "cat", category);
  sct_json_string(window->json, "name", name);
  sct_json_open(window->json, "args", '{');
}

static void close_arguments(struct window *window) {
  sct_json_close(window->json, '}');
  sct_json_close(window->json, '}');
}

static void end_slice(struct window *window, int track, double seconds) {
  open_event(window, "E", track, seconds);
  sct_json_close(window->json, '}');
}

static void begin_bar(struct window *window, int track, const struct sct_bar *bar) {
  begin_slice(window, track, bar->begin, bar->operation ? "window.operation" : "window.timer",
              bar->operation ? bar->operation : bar->timer);
  sct_json_integer(window->json, "rank", bar->rank);
  sct_json_string(window->json, "timer", bar->timer);
  close_arguments(window);
}

/* The slices of a track must lie inside each other. Writes the bars that do, and leaves the others
 * in the lane. */
static void write_nested_bars(struct window *window, int track, struct sct_lane *lane) {
  SCT_ARRAY(double) ends = {0}; /* of the open slices, outermost first */
  size_t left = 0;
  SCT_EACH (bar, lane->bars) {
    while (ends.count && ends.at[ends.count - 1] <= bar->begin)
      end_slice(window, track, ends.at[--ends.count]);
    if (ends.count && bar->end > ends.at[ends.count - 1]) {
      lane->bars.at[left++] = *bar;
    } else {
      begin_bar(window, track, bar);
      *SCT_PUSH(ends) = bar->end;
    }
  }
  while (ends.count) end_slice(window, track, ends.at[--ends.count]);
  lane->bars.count = left;
  free(ends.at);
}

/* Empties the lane. */
static void write_lane(struct window *window, struct sct_lane *lane) {
  for (const char *suffix = ""; lane->bars.count; suffix = ", overlapping")
    write_nested_bars(window, new_track(window, sct_format("rank %d%s", lane->rank, suffix)), lane);
  window->message_tracks[lane - window->timeline->lanes.at] =
      new_track(window, sct_format("rank %d, messages", lane->rank));
}

/* Perfetto draws an arrow between slices, and not between moments. A receive may begin long before
 * its message is sent, so each end of an arrow gets a slice of no length. */
static void write_end_of_arrow(struct window *window, int number, bool is_head, bool critical) {
  const struct sct_arrow *arrow = &window->timeline->arrows.at[number];
  struct sct_json *json = window->json;
  int lane = sct_lane_of_rank(window->timeline, is_head ? arrow->to : arrow->from);
  int track = window->message_tracks[lane];
  double seconds = is_head ? arrow->received : arrow->sent;
  char *name =
      is_head ? sct_format("from rank %d", arrow->from) : sct_format("to rank %d", arrow->to);
  begin_slice(window, track, seconds, "window.message", name);
  sct_json_boolean(json, "awaited", arrow->awaited);
  sct_json_boolean(json, "critical", critical);
  close_arguments(window);
  open_event(window, is_head ? "f" : "s", track, seconds);
  sct_json_string(json, "cat", "window.message");
  sct_json_string(json, "name", "message");
  sct_json_integer(json, "id", number + 1);
  if (is_head) sct_json_string(json, "bp", "e"); /* binds to the open slice, not to the next */
  sct_json_close(json, '}');
  end_slice(window, track, seconds);
  free(name);
}

static void write_arrows(struct window *window, const sct_legs *path) {
  int count = (int)window->timeline->arrows.count;
  bool *critical = sct_alloc((size_t)count, sizeof *critical);
  SCT_EACH (leg, *path)
    if (leg->arrow >= 0) critical[leg->arrow] = true;
  for (int number = 0; number < count; number++) {
    write_end_of_arrow(window, number, false, critical[number]);
    write_end_of_arrow(window, number, true, critical[number]);
  }
  free(critical);
}

static void write_critical_path(struct window *window, const sct_legs *path) {
  int track = new_track(window, sct_copy("critical path"));
  SCT_EACH (leg, *path) {
    char *name = sct_format("rank %d", leg->rank);
    begin_slice(window, track, leg->begin, "window.critical", name);
    sct_json_integer(window->json, "rank", leg->rank);
    close_arguments(window);
    end_slice(window, track, leg->end);
    free(name);
  }
}

void sct_trace_window(struct sct_json *json, const struct sct_profile *profile, int last_track) {
  struct sct_timeline timeline = sct_timeline_of(profile);
  if (!timeline.lanes.count) return;
  /* The ranks are the processes from 1 on. */
  struct window window = {json, &timeline, profile->run.ranks + 1, .last_track = last_track};
  sct_legs path = sct_critical_path_of(&timeline);
  sct_trace_name(json, window.process, 0, sct_copy("replayed window (time since MPI_Init)"));
  write_critical_path(&window, &path);
  SCT_EACH (lane, timeline.lanes) write_lane(&window, lane);
  write_arrows(&window, &path);
  free(path.at);
  sct_timeline_free(&timeline);
}
