#include "base/diagnostics.h"

#include "base/guard.h"
#include "base/harmless_writes.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

enum { LINE_BYTES = 480, OWN_BYTES = 440, MOST_WARNINGS = 96, MOST_PER_CAUSE = 5 };

/* Append-only and without a lock, so that neither a signal handler nor the child of a fork can find
 * it taken. An entry is whole once it has a cause. */
static struct warning {
  _Atomic(const char *) cause;
  char text[LINE_BYTES];
  atomic_bool held;
} warnings[MOST_WARNINGS];
static atomic_int warning_count;
static atomic_bool holding, aborting;
static void (*_Atomic diverted_write)(const char *bytes, size_t size);

void sct_diagnostics_divert(void (*write)(const char *bytes, size_t size)) {
  diverted_write = write;
}

void sct_diagnostics_hold(bool hold) { holding = hold; }

void sct_diagnostics_set_strict(bool strict) { aborting = strict; }

static void SCT_PRINTF(2, 0) format_line(char *line, const char *format, va_list arguments) {
  vsnprintf(line, LINE_BYTES, format, arguments);
  for (; *line; line++) memset(line, '?', (size_t)sct_control_bytes(line));
}

static void print_line(const char *line, const char *ending) {
  SCT_HARMLESS_WRITES;
  char whole[LINE_BYTES + 64];
  size_t length = (size_t)snprintf(whole, sizeof whole, "sct: %s%s\n", line, ending);
  if (diverted_write)
    diverted_write(whole, length);
  else
    fputs(whole, stderr);
}

void sct_say(const char *format, ...) {
  char line[LINE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  format_line(line, format, arguments);
  va_end(arguments);
  print_line(line, "");
}

/* NULL if the text is known already, or there is no room for it. */
static const struct warning *remember(const char *cause, const char *line, bool hold) {
  static const struct timespec moment = {.tv_nsec = 100000};
  int count = warning_count, alike;
  do {
    alike = 0;
    for (int i = 0; i < count; i++) {
      /* A team of threads makes one mistake at once. The writer may never come back, though. */
      for (int waits = 0; i == count - 1 && !warnings[i].cause && waits < 1000; waits++)
        nanosleep(&moment, NULL);
      if (warnings[i].cause != cause) continue;
      if (strncmp(warnings[i].text, line, strnlen(line, OWN_BYTES)) == 0) return NULL;
      alike++;
    }
    if (alike == MOST_PER_CAUSE || count == MOST_WARNINGS) return NULL;
  } while (!atomic_compare_exchange_strong(&warning_count, &count, count + 1));
  struct warning *warning = &warnings[count];
  snprintf(warning->text, LINE_BYTES, "%.*s%s", OWN_BYTES, line,
           alike + 1 == MOST_PER_CAUSE ? " (no more of this kind are shown)" : "");
  warning->held = hold;
  warning->cause = cause;
  return warning;
}

static void SCT_PRINTF(2, 0) warn(bool fatal, const char *format, va_list arguments) {
  SCT_GUARD;
  char line[LINE_BYTES];
  format_line(line, format, arguments);
  if (fatal) {
    print_line(line, " (aborting, as SCT_STRICT is on)");
    abort();
  }
  bool hold = holding;
  const struct warning *warning = remember(format, line, hold);
  if (warning && !hold) print_line(warning->text, "");
}

void sct_warn(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  warn(false, format, arguments);
  va_end(arguments);
}

void sct_misuse(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  warn(aborting, format, arguments);
  va_end(arguments);
}

void sct_warnings(void (*visit)(const char *text, void *data), void *data, bool release) {
  for (int i = 0; i < warning_count; i++) {
    if (!warnings[i].held) continue;
    if (visit) visit(warnings[i].text, data);
    if (release) warnings[i].held = false;
  }
}
