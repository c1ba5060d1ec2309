/* sct-reader: the commands that read stored runs. sct passes them on, with their name first. */
#include "base/text.h"
#include "cli/command.h"

#include <string.h>

static const struct {
  const char *name;
  sct_command *run;
} commands[] = {
    {"report", sct_command_report},
    {"watch", sct_command_watch},
    {"diff", sct_command_diff},
    {"scaling", sct_command_scaling},
};

int main(int argc, char **argv) {
  sct_use_plain_locale();
  for (size_t i = 0; argc > 1 && i < SCT_LENGTH(commands); i++)
    if (strcmp(argv[1], commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
  sct_fail("this program is a part of sct; see 'sct --help'");
}
