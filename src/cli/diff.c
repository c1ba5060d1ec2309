#include "report/compare/diff.h"
#include "cli/command.h"
#include "cli/runs.h"
#include "formats/comparisons.h"
#include "formats/layouts.h"

#include <math.h>
#include <string.h>

static const char usage[] =
    "Usage: sct diff OLD NEW [OPTION...]\n"
    "       sct diff --old PROFILE... --new PROFILE... [OPTION...]\n"
    "Lists what changed between two runs, most seconds first. With several runs on a side, it\n"
    "tells a change from noise; they may also be given as 'A B -- C D' or 'A,B C,D'.\n"
    "\n"
    "  --fail-above PERCENT  exit with 1 if the run, its throughput or a timer's work slowed by "
    "more\n"
    "  --min-share PERCENT   a timer must have lost this share of the run to fail (default: 1)\n"
    "  -t, --timer NAME      judge only this timer, by all its time; a name, path or pattern\n"
    "  --all                 show every row and table\n"
    "  -f, --format FORMAT   text, markdown, html, csv or json (default: as FILE is named, or "
    "text)\n"
    "  -o, --output FILE     write to FILE\n";

enum format { BY_FILE = -1, TEXT, JSON, MARKDOWN, MD, HTML, CSV };
static const char *const formats[] = {"text", "json", "markdown", "md", "html", "csv", NULL};

struct request {
  sct_runs sides[SCT_SIDES];
  struct sct_limits limits;
  int format;
  bool all;
  const char *output;
  struct sct_diff *diff;
};

struct operands {
  SCT_ARRAY(const char *) words[SCT_SIDES];
  enum sct_side side;
  bool parted; /* the command line says where each side starts */
};

static void take_option(struct request *request, struct operands *operands, int argc, char **argv) {
  static const struct option options[] = {{"old", required_argument, NULL, 'O'},
                                          {"new", required_argument, NULL, 'N'},
                                          {"fail-above", required_argument, NULL, 'F'},
                                          {"min-share", required_argument, NULL, 'S'},
                                          {"timer", required_argument, NULL, 't'},
                                          {"all", no_argument, NULL, 'A'},
                                          {"format", required_argument, NULL, 'f'},
                                          {"output", required_argument, NULL, 'o'},
                                          {0}};
  int option = sct_next_option(argc, argv, "+f:o:t:", options, usage);
  if (option == 'O' || option == 'N') {
    operands->side = option == 'O' ? SCT_OLD : SCT_NEW;
    operands->parted = true;
    *SCT_PUSH(operands->words[operands->side]) = optarg;
  }
  if (option == 'F')
    request->limits.fail_above = sct_number_option("--fail-above", optarg, "%", 0, 1e9) / 100;
  if (option == 'S')
    request->limits.min_share = sct_number_option("--min-share", optarg, "%", 0, 100) / 100;
  if (option == 't') *SCT_PUSH(request->limits.timers) = optarg;
  if (option == 'A') request->all = true;
  if (option == 'f') request->format = sct_word_option("--format", optarg, formats);
  if (option == 'o') request->output = optarg;
}

static bool is_divider(const char *word) {
  return strcmp(word, "--") == 0 || strcmp(word, "--vs") == 0 || strcmp(word, "vs") == 0;
}

/* The order of the words matters, so getopt sees only the options. */
static void read_arguments(struct request *request, int argc, char **argv) {
  struct operands operands = {0};
  for (optind = 1; optind < argc;) {
    const char *word = argv[optind];
    if (is_divider(word)) {
      if (operands.words[SCT_OLD].count) operands.side = SCT_NEW, operands.parted = true;
      optind++;
    } else if (word[0] == '-' && word[1]) {
      take_option(request, &operands, argc, argv);
    } else {
      *SCT_PUSH(operands.words[operands.side]) = argv[optind++];
    }
  }
  size_t olds = operands.words[SCT_OLD].count;
  if (!operands.parted && olds > 2)
    sct_fail("which of the %zu profiles are old and which new? Put -- between the two sides", olds);
  if (!operands.parted && olds == 2)
    *SCT_PUSH(operands.words[SCT_NEW]) =
        operands.words[SCT_OLD].at[--operands.words[SCT_OLD].count];
  if (!olds || !operands.words[SCT_NEW].count)
    sct_fail("diff needs an old and a new profile; see 'sct diff --help'");
  for (int side = 0; side < SCT_SIDES; side++) {
    SCT_EACH (word, operands.words[side]) sct_runs_add(&request->sides[side], *word);
    free((void *)operands.words[side].at);
  }
  if (request->limits.timers.count && isnan(request->limits.fail_above))
    sct_fail("--timer chooses what --fail-above judges, so give that too");
  if (request->format == BY_FILE) request->format = sct_format_of_file(request->output, formats);
}

static bool write_diff(FILE *out, const char *name, void *data) {
  (void)name;
  const struct request *request = data;
  const struct sct_report *report = request->diff->report;
  if (request->format == JSON)
    sct_write_diff_json(request->diff, !isnan(request->limits.fail_above), out);
  else if (request->format == HTML)
    sct_lay_out_page(report, out);
  else if (request->format == CSV)
    sct_lay_out_csv(report, out);
  else
    sct_lay_out_text(
        report, (struct sct_text_options){.markdown = request->format != TEXT, .all = request->all},
        out);
  return true;
}

int sct_command_diff(int argc, char **argv) {
  struct request request = {.limits = {.fail_above = NAN, .min_share = 0.01}, .format = BY_FILE};
  read_arguments(&request, argc, argv);
  sct_runs *runs = &request.sides[SCT_OLD];
  size_t old_count = runs->count;
  SCT_EACH (run, request.sides[SCT_NEW]) *SCT_PUSH(*runs) = *run;
  free(request.sides[SCT_NEW].at);
  request.diff = sct_diff_of(runs->at, old_count, runs->count - old_count);
  char *error = NULL;
  size_t failures =
      isnan(request.limits.fail_above) ? 0 : sct_apply_gate(request.diff, &request.limits, &error);
  sct_fill_diff_report(request.diff);
  sct_output(request.output, write_diff, &request);
  /* A gate that compared nothing must not pass. */
  if (error) sct_fail("%s", error);
  if (failures && request.output)
    fprintf(stderr, "sct: the new side is too slow; see %s\n", request.output);
  sct_diff_free(request.diff);
  free((void *)request.limits.timers.at);
  sct_runs_free(runs);
  return failures > 0;
}
