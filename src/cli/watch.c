/* sct watch: a live job, from its snapshots. */
#include "base/text.h"
#include "cli/command.h"
#include "cli/terminal.h"
#include "formats/snapshot/job.h"
#include "formats/snapshot/job_text.h"

#include <math.h>
#include <sys/time.h>
#include <unistd.h>

static const char usage[] =
    "Usage: sct watch [OPTION]... DIR\n"
    "\n"
    "Shows a job that runs with SCT_SNAPSHOT_DIR=DIR: which timers its ranks are in, and where\n"
    "its time is going. On a terminal it goes on until q is pressed; elsewhere it prints once.\n"
    "\n"
    "      --job NAME           this job, if several share the folder (default: the newest)\n"
    "  -n, --interval SECONDS   between looks (default: half the job's interval, from 1 to 30)\n"
    "      --once               print once, also on a terminal\n";

enum { GROUPS_PRINTED = 41, HOT_SPOTS_PRINTED = 20 };

struct watch {
  const char *folder, *wanted;
  double interval; /* or 0 */
  bool once;
};

static struct watch read_options(int argc, char **argv) {
  static const struct option options[] = {{"job", required_argument, NULL, 'j'},
                                          {"interval", required_argument, NULL, 'n'},
                                          {"once", no_argument, NULL, '1'},
                                          {0}};
  struct watch watch = {.once = !sct_terminal_can_redraw()};
  for (int option; (option = sct_next_option(argc, argv, "n:", options, usage)) != -1;) {
    if (option == 'j') watch.wanted = optarg;
    if (option == 'n') watch.interval = sct_seconds_option("--interval", optarg, 0.1, 86400);
    if (option == '1') watch.once = true;
  }
  if (argc - optind != 1) sct_fail("name one folder of snapshots; see 'sct watch --help'");
  watch.folder = argv[optind];
  return watch;
}

static struct sct_screen screen_of(const struct sct_snapshot_job *job, size_t groups,
                                   size_t hot_spots) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (struct sct_screen){.state = &job->state,
                             .job = job->name,
                             .remarks = job->remarks,
                             .now = (double)now.tv_sec + 1e-6 * (double)now.tv_usec,
                             .groups = groups,
                             .hot_spots = hot_spots};
}

static bool fill_once(FILE *out, const char *name, void *job) {
  (void)name;
  struct sct_screen screen = screen_of(job, GROUPS_PRINTED, HOT_SPOTS_PRINTED);
  sct_print_screen(out, &screen);
  return true;
}

static void print_once(const struct watch *watch) {
  struct sct_snapshot_job job = {
      .folder = watch->folder, .wanted = watch->wanted, .show_progress = true};
  const char *failure = sct_snapshot_job_read(&job);
  if (failure || !*job.name)
    sct_fail("%s: %s", watch->folder, failure ? failure : SCT_NO_SNAPSHOTS);
  sct_output(NULL, fill_once, &job);
  sct_snapshot_job_free(&job);
}

/* Returns the seconds until the next look. A job may still be in the queue, so nothing is fatal. */
static double draw(const struct watch *watch, bool first) {
  struct sct_snapshot_job job = {
      .folder = watch->folder, .wanted = watch->wanted, .show_progress = first};
  char *failure = sct_snapshot_job_read(&job), *text = NULL;
  size_t size, lines = (size_t)sct_terminal_size().lines;
  FILE *out = open_memstream(&text, &size);
  if (!out) sct_fail("out of memory");
  if (failure || !*job.name) {
    char *why =
        sct_format("Waiting for %s: %s", watch->folder, failure ? failure : SCT_NO_SNAPSHOTS);
    sct_text_wrap(out, why, 0, 80);
    free(why);
  } else {
    struct sct_screen screen = screen_of(&job, lines / 3 | 1, lines);
    sct_print_screen(out, &screen);
  }
  fclose(out);
  sct_terminal_draw(text);
  double interval = fmin(fmax(job.state.interval / 2, 1), 30);
  free(text);
  free(failure);
  sct_snapshot_job_free(&job);
  return watch->interval > 0 ? watch->interval : interval;
}

int sct_command_watch(int argc, char **argv) {
  struct watch watch = read_options(argc, argv);
  if (watch.once) {
    print_once(&watch);
    return 0;
  }
  sct_terminal_open();
  for (bool first = true; sct_terminal_wait(draw(&watch, first)); first = false) continue;
  return 0;
}
