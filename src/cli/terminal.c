#include "cli/terminal.h"

#include "base/memory.h"
#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#define HOME "\033[H"
#define WIPE_LINE "\033[K"
#define WIPE_BELOW "\033[J"

bool sct_terminal_can_redraw(void) {
  const char *kind = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

struct sct_terminal_size sct_terminal_size(void) {
  struct winsize size = {0};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
  return (struct sct_terminal_size){size.ws_row ? size.ws_row : 24, size.ws_col ? size.ws_col : 80};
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

void sct_terminal_open(void) {
  takes_keys = tcgetattr(STDIN_FILENO, &users_mode) == 0;
  atexit(restore_mode);
  static const int endings[] = {SIGINT, SIGTERM, SIGQUIT};
  for (size_t i = 0; i < SCT_LENGTH(endings); i++)
    sigaction(endings[i], &(struct sigaction){.sa_handler = leave, .sa_flags = (int)SA_RESETHAND},
              NULL);
  sigaction(SIGWINCH, &(struct sigaction){.sa_handler = end_wait, .sa_flags = SA_RESTART}, NULL);
  setvbuf(stdout, NULL, _IOFBF, 0);
}

void sct_terminal_draw(const char *text) {
  struct sct_terminal_size size = sct_terminal_size();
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

bool sct_terminal_wait(double seconds) {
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
