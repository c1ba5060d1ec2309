#include "base/text.h"
#include "cli/command.h"
#include "cli/runs.h"
#include "formats/comparisons.h"
#include "formats/layouts.h"

static const char usage[] =
    "Usage: sct scaling PROFILE... [OPTION...]\n"
    "Gives the POP table across runs on different numbers of CPUs, in any order, and ranks the\n"
    "timers by how much each limits scaling.\n"
    "\n"
    "  --strong             every run solves the same problem (the default)\n"
    "  --weak               the problem grows with the CPUs\n"
    "  -t, --timer NAME     study this timer, or a path such as total/step, not the whole run\n"
    "  --all                show every row and table\n"
    "  -f, --format FORMAT  text, markdown, csv or html (default: as FILE is named, or text)\n"
    "  -o, --output FILE    write to FILE\n";

enum format { BY_FILE = -1, TEXT, CSV, HTML, MARKDOWN, MD };
static const char *const formats[] = {"text", "csv", "html", "markdown", "md", NULL};

struct request {
  enum sct_scaling_kind kind;
  const char *timer, *output;
  int format;
  bool all;
  struct sct_scaling scaling;
};

static void read_options(struct request *request, int argc, char **argv) {
  static const struct option options[] = {{"strong", no_argument, NULL, 'S'},
                                          {"weak", no_argument, NULL, 'W'},
                                          {"timer", required_argument, NULL, 't'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"all", no_argument, NULL, 'A'},
                                          {0}};
  for (int option; (option = sct_next_option(argc, argv, "t:f:o:", options, usage)) != -1;) {
    if (option == 'S' || option == 'W') {
      enum sct_scaling_kind kind = option == 'S' ? SCT_STRONG : SCT_WEAK;
      if (request->kind != SCT_UNSTATED && request->kind != kind)
        sct_fail("give either --strong or --weak, not both");
      request->kind = kind;
    }
    if (option == 'A') request->all = true;
    if (option == 't') request->timer = optarg;
    if (option == 'f') request->format = sct_word_option("--format", optarg, formats);
    if (option == 'o') request->output = optarg;
  }
  if (request->format == BY_FILE) request->format = sct_format_of_file(request->output, formats);
}

static bool write_scaling(FILE *out, const char *name, void *data) {
  (void)name;
  const struct request *request = data;
  if (request->format == CSV)
    sct_write_scaling_csv(&request->scaling, out);
  else if (request->format == HTML)
    sct_lay_out_page(request->scaling.report, out);
  else
    sct_lay_out_text(
        request->scaling.report,
        (struct sct_text_options){.markdown = request->format != TEXT, .all = request->all}, out);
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
    SCT_EACH (note, request.scaling.report->paragraphs) {
      if ((note->place != SCT_CAVEAT && note->place != SCT_FOOTNOTE) || note->table) continue;
      fputs("sct: ", stderr);
      sct_text_print_inert(stderr, note->text);
      fputc('\n', stderr);
    }
  sct_scaling_free(&request.scaling);
  sct_runs_free(&runs);
  return 0;
}
