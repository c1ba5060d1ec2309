#include "scripted.h"

#include "core/capture/capture.h"
#include "core/timers/openmp.h"
#include "core/timers/registry.h"
#include "formats/table.h"
#include "profile/ranks.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

static atomic_llong scripted_ns;
static struct sct_stored stored_profile;
static char *report_text, *written_text, *rows_text;

/* The linker's --wrap sends the library's clock here, and leaves Check its own. */
/* NOLINTBEGIN(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */
uint64_t __wrap_sct_monotonic_ns(void);
uint64_t __wrap_sct_monotonic_ns(void) { return (uint64_t)scripted_ns; }
/* NOLINTEND(bugprone-reserved-identifier, cert-dcl37-c, cert-dcl51-cpp) */

void script_begin(void) {
  clearenv();
  setenv("SCT_CLOCK", "monotonic", 1);
  setenv("SCT_STRICT", "0", 1);
  scripted_ns = 1000000000;
  capture_stderr();
}

void script_end(void) { sct_finalize(); }

void work(double seconds) { scripted_ns += llround(seconds * 1e9); }

void timed(int timer, double seconds) {
  sct_start(timer);
  work(seconds);
  sct_stop(timer);
}

static _Thread_local int level, number;
static int team_size;

static int get_level(void) { return level; }
static int get_number(void) { return number; }
static int get_ancestor(int at) { return at ? number : 0; }
static int get_team_size(void) { return team_size; }

void use_openmp(int max_threads) {
  team_size = max_threads;
  sct_openmp_use(&(struct sct_openmp_queries){get_level, get_number, get_ancestor, get_team_size});
}

struct turn {
  void (*body)(int thread);
  int level, number;
};

static void *take_turn(void *argument) {
  const struct turn *turn = argument;
  level = turn->level;
  number = turn->number;
  turn->body(number);
  level = 0;
  return NULL;
}

static void on_new_thread(struct turn turn) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, take_turn, &turn) != 0) abort();
  pthread_join(thread, NULL);
}

void in_team(int threads, void (*body)(int thread)) {
  take_turn(&(struct turn){body, 1, 0});
  for (int i = 1; i < threads; i++) on_new_thread((struct turn){body, 1, i});
}

void in_pthread(void (*body)(int thread)) { on_new_thread((struct turn){body, 0, 0}); }

static FILE *open_text(char **text) {
  static size_t size;
  free(*text);
  return open_memstream(text, &size);
}

const char *classic(int thread_choice, int sp_merging) {
  FILE *out = open_text(&report_text);
  sct_stream_report(out, SCT_SELECT_ALL, SCT_SELECT_ALL, thread_choice, sp_merging);
  fclose(out);
  return report_text;
}

const struct sct_stored *captured_profile(void) {
  struct sct_capture_request request = {.contexts = sct_stable_count(&sct_registry.contexts),
                                        .timer = SCT_EACH_ONE,
                                        .nested = sct_registry.nested,
                                        .histories = true};
  struct sct_context_group *groups = sct_alloc((size_t)request.contexts, sizeof *groups);
  for (int i = 0; i < request.contexts; i++)
    groups[i] = (struct sct_context_group){SCT_INCLUDED, 0, 1, 0};
  request.groups = groups;
  sct_stored_free(&stored_profile);
  stored_profile.profile.choices.nested = sct_registry.nested;
  stored_profile.profile.choices.callstats = sct_registry.callstats;
  stored_profile.profile.choices.events = sct_registry.events;
  sct_capture(&request, &stored_profile.profile, SCT_PUSH(stored_profile.processes));
  sct_fold_process(&stored_profile.profile, stored_profile.processes.at);
  free(groups);
  return &stored_profile;
}

const char *written(const struct sct_stored *stored, const char *format) {
  struct sct_view view = sct_stored_view(stored);
  FILE *out = open_text(&written_text);
  ck_assert(sct_write_to_stream(sct_writer_named(format), &view, out));
  fclose(out);
  return written_text;
}

const struct sct_path *path_at(const struct sct_stored *stored, const char *path) {
  char *names = sct_copy(path), *rest = names;
  int index = -1;
  while (rest) {
    index = sct_profile_find_path(&stored->profile, 0, index, strsep(&rest, "/"));
    ck_assert_msg(index >= 0, "no path %s", path);
  }
  free(names);
  return &stored->profile.paths.at[index];
}

const char *rows_of(const char *report) {
  FILE *out = open_text(&rows_text);
  for (const char *line = report, *end; (end = strchr(line, '\n')); line = end + 1) {
    if (!memchr(line, '|', (size_t)(end - line)) || strncmp(line, " name ", 6) == 0) continue;
    const char *text = line + strspn(line, " ");
    fwrite(line + 1, 1, (size_t)(text - line - 1), out);
    for (; text < end; text++)
      if (*text != '|' && (*text != ' ' || !strchr(" |\n", text[1]))) putc(*text, out);
    putc(';', out);
  }
  fclose(out);
  return rows_text;
}

int occurrences(const char *text, const char *part) {
  int count = 0;
  for (; (text = strstr(text, part)); text++) count++;
  return count;
}

void assert_same_text(char *expected, char *text) {
  size_t same = 0;
  while (text[same] && text[same] == expected[same]) same++;
  ck_assert_msg(text[same] == expected[same], "%.300s\nis not\n%.300s", text + same,
                expected + same);
  free(expected);
  free(text);
}
