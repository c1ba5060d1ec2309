/* sct watch: a live job, from its snapshots. A terminal is drawn again and again, as by top, and
 * the last picture stays. */
#include "base/memory.h"
#include "base/text.h"
#include "cli/command.h"
#include "formats/snapshot/job.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <termios.h>
#include <unistd.h>

struct terminal_size {
  int lines, columns;
};

#define HOME "\033[H"
#define WIPE_LINE "\033[K"
#define WIPE_BELOW "\033[J"

static bool terminal_can_redraw(void) {
  const char *kind = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

static struct terminal_size terminal_size(void) {
  struct winsize size = {0};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return (struct terminal_size){size.ws_row ? size.ws_row : 24, size.ws_col ? size.ws_col : 80};
}

static struct termios users_mode;
static volatile sig_atomic_t takes_keys;

static void restore_mode(void) {
  if (takes_keys) tcsetattr(STDIN_FILENO, TCSANOW, &users_mode);
}

static void leave(int signal) {
  restore_mode();
  raise(signal);
}

static void end_wait(int signal) { (void)signal; }

static void terminal_open(void) {
  takes_keys = tcgetattr(STDIN_FILENO, &users_mode) == 0;
  atexit(restore_mode);
  static const int endings[] = {SIGINT, SIGTERM, SIGQUIT};
  for (size_t i = 0; i < SCT_LENGTH(endings); i++)
    sigaction(endings[i], &(struct sigaction){.sa_handler = leave, .sa_flags = (int)SA_RESETHAND},
              NULL);
  sigaction(SIGWINCH, &(struct sigaction){.sa_handler = end_wait, .sa_flags = SA_RESTART}, NULL);
  setvbuf(stdout, NULL, _IOFBF, 0);
}

/* Shows as much of `text` as fits. */
static void terminal_draw(const char *text) {
  struct terminal_size size = terminal_size();
  fputs(HOME, stdout);
  /* The last line stays free, or the picture would scroll. */
  for (int room = size.lines - 1; *text;) {
    size_t length = strcspn(text, "\n");
    char *line = sct_format("%.*s", (int)length, text);
    room -= sct_text_width(line) / size.columns + 1;
    if (room >= 0) printf("%s" WIPE_LINE "\n", line);
    free(line);
    text += length + !!text[length];
  }
  fputs(WIPE_BELOW, stdout);
  fflush(stdout);
}

/* False if the user wants to leave. A key or a change of size ends the wait early. */
static bool terminal_wait(double seconds) {
  /* Each time, since the shell sets its own mode while the command is suspended. */
  struct termios keys = users_mode;
  keys.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
  keys.c_cc[VMIN] = 1;
  if (takes_keys) tcsetattr(STDIN_FILENO, TCSANOW, &keys);
  struct pollfd input = {.fd = takes_keys ? STDIN_FILENO : -1, .events = POLLIN};
  if (poll(&input, 1, (int)(1000 * seconds)) <= 0) return true;
  char typed[64] = "";
  return read(STDIN_FILENO, typed, sizeof typed - 1) > 0 && !strpbrk(typed, "qQ\004");
}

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
  struct watch watch = {.once = !terminal_can_redraw()};
  for (int option; (option = sct_next_option(argc, argv, "n:", options, usage)) != -1;) {
    if (option == 'j') watch.wanted = optarg;
    if (option == 'n') watch.interval = sct_seconds_option("--interval", optarg, 0.1, 86400);
    if (option == '1') watch.once = true;
  }
  if (argc - optind != 1) sct_fail("name one folder of snapshots; see 'sct watch --help'");
  watch.folder = argv[optind];
  return watch;
}

static double time_of_day(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return (double)now.tv_sec + 1e-6 * (double)now.tv_usec;
}

static bool fill_once(FILE *out, const char *name, void *job) {
  (void)name;
  sct_print_screen(out, job, time_of_day(), GROUPS_PRINTED, HOT_SPOTS_PRINTED);
  return true;
}

static void print_once(const struct watch *watch) {
  struct sct_snapshot_job job = {
      .folder = watch->folder, .wanted = watch->wanted, .show_progress = true};
  const char *failure = sct_snapshot_job_read(&job);
  if (failure) sct_fail("%s: %s", watch->folder, failure);
  sct_output(NULL, fill_once, &job);
  sct_snapshot_job_free(&job);
}

/* Returns the seconds until the next look. A job may still be in the queue, so nothing is fatal. */
static double draw(const struct watch *watch, bool first) {
  struct sct_snapshot_job job = {
      .folder = watch->folder, .wanted = watch->wanted, .show_progress = first};
  char *failure = sct_snapshot_job_read(&job), *text = NULL;
  size_t size, lines = (size_t)terminal_size().lines;
  FILE *out = open_memstream(&text, &size);
  if (!out) sct_fail("out of memory");
  if (failure) {
    char *why = sct_format("Waiting for %s: %s", watch->folder, failure);
    sct_text_wrap(out, why, 80);
    fputc('\n', out);
    free(why);
  } else {
    sct_print_screen(out, &job, time_of_day(), lines / 3 | 1, lines);
  }
  fclose(out);
  terminal_draw(text);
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
  terminal_open();
  for (bool first = true; terminal_wait(draw(&watch, first)); first = false) continue;
  return 0;
}
