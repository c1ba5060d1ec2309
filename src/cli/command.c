#include "cli/command.h"

#include "base/helper.h"
#include "base/text.h"
#include "settings/spelling.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void sct_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *message;
  if (vasprintf(&message, format, arguments) < 0) message = NULL;
  va_end(arguments);
  fputs("sct: ", stderr);
  sct_text_print_inert(stderr,
                       message ? message : "out of memory"); /* it may quote a file's names */
  fputc('\n', stderr);
  free(message);
  exit(2);
}

int sct_next_option(int argc, char **argv, const char *letters, const struct option *options,
                    const char *usage) {
  char spec[64];
  bool in_order = *letters == '+';
  snprintf(spec, sizeof spec, "%s:%s", in_order ? "+" : "", letters + in_order);
  int option = getopt_long(argc, argv, spec, options, NULL);
  if (option != '?' && option != ':') return option;
  const char *word = argv[optind - 1];
  if (option == ':') sct_fail("%s needs a value; see 'sct %s --help'", word, argv[0]);
  if (optopt == 'h' || strcmp(word, "--help") == 0) {
    fputs(usage, stdout);
    exit(0);
  }
  if (optopt && strncmp(word, "--", 2) != 0)
    sct_fail("unknown option '-%c'; see 'sct %s --help'", optopt, argv[0]);
  sct_fail("unknown option '%s'; see 'sct %s --help'", word, argv[0]);
}

double sct_number_option(const char *option, const char *text, const char *unit, double least,
                         double most) {
  char *end;
  double number = strtod(text, &end);
  bool found = end > text;
  end += strspn(end, " ");
  if (!found || (*end && !(unit && strcmp(end, unit) == 0)) || !(number >= least && number <= most))
    sct_fail("%s takes a number from %.10g to %.10g, with a point for decimals, not '%s'", option,
             least, most, text);
  return number;
}

double sct_seconds_option(const char *option, const char *text, double least, double most) {
  double seconds = sct_parse_duration(sct_as_substring(text));
  if (seconds < least || seconds > most)
    sct_fail("%s takes a number of seconds from %.10g to %.10g, such as 5 or '2 min', not '%s'",
             option, least, most, text);
  return seconds;
}

int sct_word_option(const char *option, const char *text, const char *const *words) {
  char known[256] = "";
  for (int i = 0; words[i]; i++) {
    if (strcasecmp(words[i], text) == 0) return i;
    size_t used = strlen(known);
    snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "", words[i]);
  }
  sct_fail("%s takes one of %s, not '%s'", option, known, text);
}

void sct_output(const char *path, sct_file_filler *fill, void *data) {
  bool to_file = path && strcmp(path, "-") != 0;
  if (to_file ? sct_file_write(path, SCT_FILE_KEEP, fill, data)
              : sct_stream_write(stdout, fill, data))
    return;
  sct_fail("cannot write %s: %s", to_file ? path : "the output", sct_file_error(errno));
}

char *sct_locate(const char *directory, const char *file) {
  char *self = realpath("/proc/self/exe", NULL);
  char *found = sct_find_installed(self, SCT_BINDIR, directory, file);
  free(self);
  return found;
}
