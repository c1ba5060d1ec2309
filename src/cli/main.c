#include "config.h"

#include "base/text.h"
#include "cli/command.h"
#include "settings/spelling.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Stored runs may be HDF5 files, and HDF5 can bring thirty libraries with it. Every rank of a job
 * would load them for sct run, so the commands that need them are another program. */
static int pass_to_reader(int argc, char **argv) {
  char *reader = sct_locate(SCT_PKGLIBEXECDIR, "sct-reader");
  if (!reader) sct_fail("sct %s needs sct-reader, which is not in %s", argv[0], SCT_PKGLIBEXECDIR);
  char **arguments = sct_alloc((size_t)argc + 2, sizeof *arguments);
  arguments[0] = reader;
  memcpy((void *)&arguments[1], (void *)argv, (size_t)argc * sizeof *argv);
  execv(reader, arguments);
  sct_fail("cannot run %s: %s", reader, strerror(errno));
}

static const struct subcommand {
  const char *name;
  sct_command *run;
  const char *purpose;
} subcommands[] = {
    {"run", sct_command_run, "measure a program that was not built with libsct"},
    {"report", pass_to_reader, "print a stored profile, or convert it"},
    {"watch", pass_to_reader, "show a running job from its snapshots, as top does"},
    {"diff", pass_to_reader, "compare runs, timer by timer"},
    {"scaling", pass_to_reader, "explain how runs of different sizes scale"},
    {"baseline", sct_command_baseline, "measure what MPI operations cost at best on this machine"},
    {"events", sct_command_events, "list the events that count on this machine"},
};

static int print_usage(FILE *out, int status) {
  fputs("Usage: sct COMMAND [OPTION]... [ARGUMENT]...\n\n", out);
  for (size_t i = 0; i < SCT_LENGTH(subcommands); i++)
    fprintf(out, "  %-10s %s\n", subcommands[i].name, subcommands[i].purpose);
  fputs("\n'sct COMMAND --help' describes a command, and 'sct --version' prints the version.\n",
        out);
  return status;
}

static int dispatch(int argc, char **argv) {
  sct_use_plain_locale();
  if (argc < 2) return print_usage(stderr, 2);
  const char *word = argv[1];
  bool help = strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
  if (help && argc == 2) return print_usage(stdout, 0);
  if (strcmp(word, "--version") == 0 || strcmp(word, "-V") == 0)
    return puts(PACKAGE_STRING) < 0 ? 2 : 0;
  if (help) word = argv[2];
  const struct subcommand *nearest = subcommands;
  for (const struct subcommand *each = subcommands; each < subcommands + SCT_LENGTH(subcommands);
       each++)
    if (sct_word_distance(sct_as_substring(word), each->name) <
        sct_word_distance(sct_as_substring(word), nearest->name))
      nearest = each;
  int edits = sct_word_distance(sct_as_substring(word), nearest->name);
  if (edits > 2) sct_fail("unknown command '%s'; see 'sct --help'", word);
  if (edits) sct_fail("unknown command '%s'; did you mean '%s'?", word, nearest->name);
  return help ? nearest->run(2, (char *[]){argv[2], "--help", NULL})
              : nearest->run(argc - 1, argv + 1);
}

/* What the user has preloaded is meant for the program. Its constructors would start timers, open
 * files, bind threads or change the environment, and all that outlives an exec. So sct run does its
 * work before any library's constructor has run, the C library's included. */
static void run_before_constructors(int argc, char **argv, char **environment) {
  if (argc < 2 || strcmp(argv[1], "run") != 0) return;
  environ = environment;
  exit(dispatch(argc, argv));
}
__attribute__((section(".preinit_array"), used)) static __typeof__(&run_before_constructors) early =
    run_before_constructors;

int main(int argc, char **argv) { return dispatch(argc, argv); }
