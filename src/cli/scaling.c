#include "formats/scaling/scaling.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/runs.h"

static const char usage[] =
    "Usage: sct scaling PROFILE... [OPTION...]\n"
    "Gives the POP table across runs on different numbers of CPUs, in any order, and ranks the\n"
    "timers by how much each limits scaling.\n"
    "\n"
    "  --strong             every run solves the same problem (the default)\n"
    "  --weak               the problem grows with the CPUs\n"
    "  -t, --timer NAME     study this timer, or a path such as 'step > halo', not the whole run\n"
    "  -f, --format FORMAT  text, csv or html (default: by the name of FILE, or text)\n"
    "  -o, --output FILE    write to FILE\n";

enum format { BY_FILE = -1, TEXT, CSV, HTML };
static const char *const formats[] = {"text", "csv", "html", NULL};

struct request {
  enum sct_scaling_kind kind;
  const char *timer, *output;
  int format;
  struct sct_scaling scaling;
};

static void read_options(struct request *request, int argc, char **argv) {
  static const struct option options[] = {
      {"strong", no_argument, NULL, 'S'},       {"weak", no_argument, NULL, 'W'},
      {"timer", required_argument, NULL, 't'},  {"format", required_argument, NULL, 'f'},
      {"output", required_argument, NULL, 'o'}, {0}};
  for (int option; (option = sct_next_option(argc, argv, "t:f:o:", options, usage)) != -1;) {
    if (option == 'S' || option == 'W') {
      enum sct_scaling_kind kind = option == 'S' ? SCT_STRONG : SCT_WEAK;
      if (request->kind != SCT_UNSTATED && request->kind != kind)
        sct_fail("give either --strong or --weak, not both");
      request->kind = kind;
    }
    if (option == 't') request->timer = optarg;
    if (option == 'f') request->format = sct_word_option("--format", optarg, formats);
    if (option == 'o') request->output = optarg;
  }
  if (request->format == BY_FILE) request->format = sct_format_of_file(request->output, formats);
}

static bool write_scaling(FILE *out, const char *name, void *data) {
  (void)name;
  const struct request *request = data;
  static void (*const writers[])(const struct sct_scaling *,
                                 FILE *) = {[TEXT] = sct_write_scaling_text,
                                            [CSV] = sct_write_scaling_csv,
                                            [HTML] = sct_write_scaling_html};
  writers[request->format](&request->scaling, out);
  return true;
}

int sct_command_scaling(int argc, char **argv) {
  struct request request = {.kind = SCT_UNSTATED, .format = BY_FILE};
  read_options(&request, argc, argv);
  if (optind == argc) sct_fail("scaling needs the profiles of the runs; see 'sct scaling --help'");
  sct_runs runs = {0};
  while (optind < argc) sct_runs_add(&runs, argv[optind++]);
  char *error = sct_scaling_of(&request.scaling, runs.at, runs.count, request.kind, request.timer);
  if (error) sct_fail("%s", error);
  sct_output(request.output, write_scaling, &request);
  /* A CSV file has no place for sentences. */
  if (request.format == CSV)
    SCT_EACH (note, request.scaling.notes) {
      fputs("sct: ", stderr);
      sct_text_print_inert(stderr, *note);
      fputc('\n', stderr);
    }
  sct_scaling_free(&request.scaling);
  sct_runs_free(&runs);
  return 0;
}
