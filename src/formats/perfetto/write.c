/* Calls as Chrome's trace events, which Perfetto opens: the recent calls of snapshots, or else each
 * timer's slowest. The timeline of a replayed window follows them. */
#include "base/json.h"
#include "formats/perfetto/window.h"
#include "formats/table.h"

#include <math.h>

/* A time of day in a double is exact to a quarter of a microsecond, so calls that only touched may
 * seem to overlap by this many nanoseconds. */
static const double ROUNDING = 1000;

struct event {
  int rank, thread, path;
  const char *operation;
  uint64_t number; /* or 0 */
  bool running;
  double start, end; /* whole nanoseconds since the trace's origin */
};
typedef SCT_ARRAY(struct event) events;

/* Perfetto drops an event that overlaps another of its thread without lying inside it. Timers may
 * do that, so a thread gets as many tracks as it needs. */
struct track {
  int id;
  double latest;          /* start */
  SCT_ARRAY(double) ends; /* of the open events, outermost first */
};

struct trace {
  struct sct_json json;
  const struct sct_profile *profile;
  double origin; /* seconds since 1970 */
  int last_id;
  SCT_ARRAY(struct track) tracks; /* of the thread that is being written */
};

/* Perfetto takes process 0 for the kernel's idle task. */
static int process_of(const struct event *event) { return event->rank + 1; }

/* Opens the event on the track if it fits there, at most moved by the rounding. */
static bool take(struct track *track, struct event *event) {
  double start = fmax(event->start, track->latest), end = event->end;
  size_t open = track->ends.count;
  for (; open && track->ends.at[open - 1] <= event->start + ROUNDING; open--)
    start = fmax(start, track->ends.at[open - 1]);
  if (open && end > track->ends.at[open - 1] + ROUNDING) return false;
  event->start = track->latest = start;
  event->end = fmax(start, open ? fmin(end, track->ends.at[open - 1]) : end);
  track->ends.count = open;
  *SCT_PUSH(track->ends) = event->end;
  return true;
}

static int track_for(struct trace *trace, struct event *event) {
  SCT_EACH (track, trace->tracks)
    if (take(track, event)) return track->id;
  struct track *track = SCT_PUSH(trace->tracks);
  track->id = ++trace->last_id;
  sct_trace_name(
      &trace->json, process_of(event), track->id,
      sct_format("thread %d%s", event->thread, trace->tracks.count > 1 ? ", overlapping" : ""));
  take(track, event);
  return track->id;
}

static void end_thread(struct trace *trace) {
  SCT_EACH (track, trace->tracks) free(track->ends.at);
  trace->tracks.count = 0;
}

static void write_event(struct trace *trace, struct event *event) {
  struct sct_json *json = &trace->json;
  const struct sct_path *path = &trace->profile->paths.at[event->path];
  int id = track_for(trace, event);
  char *name = sct_format("%s%s", event->operation ? event->operation : path->name,
                          event->running ? " (running)" : "");
  char *chain = sct_path_text(trace->profile, event->path, " > ");
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "ph", "X");
  sct_json_string(json, "name", name);
  sct_json_integer(json, "pid", process_of(event));
  sct_json_integer(json, "tid", id);
  sct_json_string(json, "cat", event->operation ? "operation" : "timer");
  sct_json_number(json, "ts", event->start / 1e3);
  sct_json_number(json, "dur", (event->end - event->start) / 1e3);
  sct_json_open(json, "args", '{');
  sct_json_string(json, "context", trace->profile->contexts.at[path->context].name);
  sct_json_string(json, "path", chain);
  if (event->number) sct_json_integer(json, "call", (int64_t)event->number);
  if (event->running) sct_json_boolean(json, "running", true);
  sct_json_close(json, '}');
  sct_json_close(json, '}');
  free(chain);
  free(name);
}

/* By thread, and each call before those inside it. */
static int order_events(const void *left, const void *right) {
  const struct event *a = left, *b = right;
  int order = SCT_ORDER(a->rank, b->rank);
  if (!order) order = SCT_ORDER(a->thread, b->thread);
  if (!order) order = SCT_ORDER(a->start, b->start);
  if (!order) order = SCT_ORDER(b->end, a->end);
  if (!order) order = SCT_ORDER(a->path, b->path);
  return order ? order : SCT_ORDER(a->operation != NULL, b->operation != NULL);
}

/* Whether `later` is the call around `earlier`, and starts after it only by the rounding. */
static bool encloses(const struct trace *trace, const struct event *later,
                     const struct event *earlier) {
  if (later->rank != earlier->rank || later->thread != earlier->thread ||
      later->start > earlier->start + ROUNDING || earlier->end <= later->start + ROUNDING)
    return false;
  bool is_parent = earlier->operation
                       ? earlier->path == later->path && !later->operation
                       : trace->profile->paths.at[earlier->path].parent == later->path;
  return later->end > earlier->end + (is_parent ? -ROUNDING : ROUNDING);
}

static void put_outer_calls_first(const struct trace *trace, events *list) {
  SCT_EACH (event, *list)
    for (struct event *outer = event; outer > list->at && encloses(trace, outer, outer - 1);
         outer--) {
      struct event inner = outer[-1];
      outer[-1] = *outer;
      *outer = inner;
    }
}

/* Frees the list. `host` may be NULL. */
static void write_events(struct trace *trace, events *list, const char *host) {
  SCT_SORT(*list, order_events);
  put_outer_calls_first(trace, list);
  SCT_EACH (event, *list) {
    bool new_rank = event == list->at || event->rank != event[-1].rank;
    if (new_rank)
      sct_trace_name(&trace->json, process_of(event), 0,
                     sct_format("rank %d%s%s", event->rank, host ? " on " : "", host ? host : ""));
    if (new_rank || event->thread != event[-1].thread) end_thread(trace);
    write_event(trace, event);
  }
  end_thread(trace);
  free(list->at);
}

static void add_event(const struct trace *trace, events *list, struct event event, double at,
                      double seconds) {
  if (event.thread < 0) event.thread = 0; /* the serial phase is the main thread's */
  event.start = round((at - trace->origin) * 1e9);
  event.end = event.start + round(seconds * 1e9);
  if (isfinite(event.end) && seconds >= 0) *SCT_PUSH(*list) = event;
}

static void write_recent_calls(const struct sct_process *process, void *trace) {
  events list = {0};
  SCT_EACH (call, process->recent_calls)
    add_event(trace, &list,
              (struct event){.rank = process->rank,
                             .thread = call->thread,
                             .path = call->path,
                             .operation = call->operation,
                             .running = call->running},
              call->at, call->seconds);
  write_events(trace, &list, process->host);
}

static void write_slowest_calls(struct trace *trace) {
  const struct sct_profile *profile = trace->profile;
  events list = {0};
  SCT_EACH (path, profile->paths)
    SCT_EACH (history, path->history)
      SCT_EACH (call, history->slowest)
        add_event(trace, &list,
                  (struct event){.rank = call->rank,
                                 .thread = call->thread,
                                 .path = (int)(path - profile->paths.at),
                                 .number = call->number},
                  call->at, call->seconds);
  write_events(trace, &list, NULL);
}

static void find_first_recent_call(const struct sct_process *process, void *data) {
  double *first = data;
  SCT_EACH (call, process->recent_calls) *first = fmin(*first, call->at);
}

static double first_slowest_call(const struct sct_profile *profile) {
  double first = NAN;
  SCT_EACH (path, profile->paths)
    SCT_EACH (history, path->history)
      SCT_EACH (call, history->slowest) first = fmin(first, call->at);
  return first;
}

bool sct_write_perfetto(const struct sct_view *view, FILE *out) {
  struct trace trace = {
      .json = {.out = out, .lined_depth = 2}, .profile = view->profile, .origin = NAN};
  if (!sct_each_process(view, SCT_ALL_CONTEXTS, find_first_recent_call, &trace.origin))
    return false;
  bool recent = !isnan(trace.origin), good = true;
  if (!recent) trace.origin = first_slowest_call(view->profile);
  sct_json_open(&trace.json, NULL, '{');
  sct_json_open(&trace.json, "traceEvents", '[');
  if (recent)
    good = sct_each_process(view, SCT_ALL_CONTEXTS, write_recent_calls, &trace);
  else
    write_slowest_calls(&trace);
  sct_trace_window(&trace.json, view->profile, trace.last_id);
  sct_json_close(&trace.json, ']');
  sct_json_open(&trace.json, "otherData", '{');
  sct_json_string(&trace.json, "calls", recent ? "recent" : "slowest");
  sct_json_number(&trace.json, "origin", trace.origin);
  sct_json_close(&trace.json, '}');
  sct_json_close(&trace.json, '}');
  free(trace.tracks.at);
  return good;
}
