/* The page's timeline. Its times count from its own beginning, so that few digits are enough. */
#include "analysis/timeline/timeline.h"
#include "formats/html/page.h"

typedef SCT_ARRAY(double) open_ends; /* of a lane's timer calls, outermost first */

/* Gives the call's depth. One that overlaps another without lying inside it also goes below it. */
static size_t enter_timer(open_ends *open, const struct sct_bar *bar) {
  while (open->count && open->at[open->count - 1] <= bar->begin) open->count--;
  *SCT_PUSH(*open) = bar->end;
  return open->count - 1;
}

static void print_lane(struct sct_json *json, const struct sct_lane *lane, const sct_legs *path,
                       double origin) {
  open_ends open = {0};
  sct_json_integer(json, "rank", lane->rank);
  sct_page_number(json, "critical", sct_time_on_path(path, lane->rank));
  SCT_JSON_EACH(json, "bars", bar, lane->bars) {
    sct_json_string(json, "timer", bar->timer);
    if (bar->operation)
      sct_json_string(json, "operation", bar->operation);
    else
      sct_json_integer(json, "depth", (int64_t)enter_timer(&open, bar));
    sct_page_number(json, "at", bar->begin - origin);
    sct_page_number(json, "seconds", bar->end - bar->begin);
  }
  free(open.at);
}

static void print_moment(struct sct_json *json, const struct sct_timeline *timeline, int rank,
                         double time) {
  sct_json_open(json, NULL, '[');
  sct_json_integer(json, NULL, sct_lane_of_rank(timeline, rank));
  sct_page_number(json, NULL, time - timeline->begin);
  sct_json_close(json, ']');
}

static void print_timeline(struct sct_json *json, const struct sct_timeline *timeline) {
  sct_legs path = sct_critical_path_of(timeline);
  sct_json_open(json, "timeline", '{');
  sct_page_number(json, "begin", timeline->begin);
  sct_page_number(json, "seconds", timeline->end - timeline->begin);
  SCT_JSON_EACH(json, "lanes", lane, timeline->lanes) {
    print_lane(json, lane, &path, timeline->begin);
  }
  sct_json_open(json, "arrows", '[');
  SCT_EACH (arrow, timeline->arrows) {
    sct_json_open(json, NULL, '[');
    print_moment(json, timeline, arrow->from, arrow->sent);
    print_moment(json, timeline, arrow->to, arrow->received);
    sct_json_boolean(json, NULL, arrow->awaited);
    sct_json_close(json, ']');
  }
  sct_json_close(json, ']');
  sct_json_open(json, "criticalPath", '[');
  SCT_EACH (leg, path) {
    print_moment(json, timeline, leg->rank, leg->begin);
    print_moment(json, timeline, leg->rank, leg->end);
  }
  sct_json_close(json, ']');
  sct_json_close(json, '}');
  free(path.at);
}

void sct_page_timeline(struct sct_json *json, const struct sct_profile *profile) {
  struct sct_timeline timeline = sct_timeline_of(profile);
  if (timeline.lanes.count) print_timeline(json, &timeline);
  sct_timeline_free(&timeline);
}
