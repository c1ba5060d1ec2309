/* sct report: a stored profile through the writers of libsct. */
#include "analysis/diagnosis/diagnosis.h"
#include "analysis/efficiency/figures.h"
#include "analysis/timeline/timeline.h"
#include "base/diagnostics.h"
#include "cli/command.h"
#include "formats/baseline/read.h"
#include "formats/load.h"
#include "formats/table.h"
#include "naming/naming.h"
#include "profile/select.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: sct report PROFILE [OPTION]...\n"
    "Print a JSON profile, an HDF5 file or a snapshot folder, or convert it.\n"
    "\n"
    "  -f, --format FORMAT  summary, markdown, classic, json, csv, operations-csv, tables-csv, "
    "hdf5,\n"
    "                       html, cubex, perfetto or folded (default: as FILE is named,\n"
    "                       or summary)\n"
    "  --all                show every row and table of the summary\n"
    "  -o, --output FILE    write to FILE; an earlier one is kept under another name\n"
    "  --job NAME           this job of a snapshot folder, in place of the newest\n"
    "  --ranks LIST         only these ranks, such as 0,8-15\n"
    "  --threads LIST       only these threads; the serial phase is thread 0's\n"
    "  --timer NAME         only this timer and those under it; a name, path or pattern; "
    "repeatable\n"
    "  --depth N            only N levels of the call tree\n"
    "  --baseline FILE      judge MPI operations against this result of sct baseline\n"
    "\n"
    "For the classic format, in place of the run's own choices:\n"
    "  --reduce WHAT        none, ranks, threads or both; over ranks, it shortens json and csv "
    "too\n"
    "  --phases HOW         apart, merged, serial or parallel\n"
    "  --callstats          show calls, and the shortest, mean and longest\n";

enum { NOT_GIVEN = -1, REDUCE_RANKS = 1, REDUCE_THREADS = 2 };

struct options {
  const struct sct_writer *writer;
  const char *output, *baseline, *job;
  sct_number_set ranks, threads;
  sct_patterns timers;
  int depth, reduce, merging;
  bool callstats, all;
  char *narrowing; /* those of the options that leave something out, as they were given */
};

static int read_id(const char **at, const char *option, const char *text) {
  char *end;
  *at += strspn(*at, " ");
  long number = strtol(*at, &end, 10);
  if (**at < '0' || **at > '9' || number > SCT_MAX_RANKS)
    sct_fail("%s takes numbers and ranges such as 0,8-15, not '%s'", option, text);
  *at = end + strspn(end, " ");
  return (int)number;
}

static void read_ranges(sct_number_set *list, const char *option, const char *text) {
  const char *at = text;
  do {
    struct sct_number_run range;
    range.first = range.last = read_id(&at, option, text);
    if (*at == '-') {
      at++;
      range.last = read_id(&at, option, text);
    }
    if (range.last < range.first)
      sct_fail("%s: the range %d-%d is backwards", option, range.first, range.last);
    sct_set_add(list, range.first, range.last);
    at += *at == ',';
  } while (*at);
}

static const struct sct_writer *read_format(const char *text) {
  const char *names[16] = {0};
  for (int i = 0; sct_writers[i].name; i++) names[i] = sct_writers[i].name;
  return &sct_writers[sct_word_option("--format", text, names)];
}

static struct options read_options(int argc, char **argv) {
  static const struct option known[] = {{"format", required_argument, NULL, 'f'},
                                        {"output", required_argument, NULL, 'o'},
                                        {"job", required_argument, NULL, 'j'},
                                        {"ranks", required_argument, NULL, 'r'},
                                        {"threads", required_argument, NULL, 't'},
                                        {"timer", required_argument, NULL, 'T'},
                                        {"depth", required_argument, NULL, 'd'},
                                        {"baseline", required_argument, NULL, 'b'},
                                        {"reduce", required_argument, NULL, 'R'},
                                        {"phases", required_argument, NULL, 'p'},
                                        {"callstats", no_argument, NULL, 'c'},
                                        {"all", no_argument, NULL, 'A'},
                                        {0}};
  static const char *const reductions[] = {"none", "ranks", "threads", "both", NULL};
  static const char *const phases[] = {"merged", "serial", "parallel", "apart", NULL};
  struct options options = {
      .depth = NOT_GIVEN, .reduce = NOT_GIVEN, .merging = NOT_GIVEN, .narrowing = sct_copy("")};
  for (int option; (option = sct_next_option(argc, argv, "f:o:", known, usage)) != -1;) {
    if (option == 'f') options.writer = read_format(optarg);
    if (option == 'o') options.output = strcmp(optarg, "-") == 0 ? NULL : optarg;
    if (option == 'j') options.job = optarg;
    if (option == 'r') read_ranges(&options.ranks, "--ranks", optarg);
    if (option == 't') read_ranges(&options.threads, "--threads", optarg);
    if (option == 'T') *SCT_PUSH(options.timers) = optarg;
    if (option == 'd')
      options.depth = (int)sct_number_option("--depth", optarg, NULL, 1, SCT_MAX_DEPTH + 1);
    if (option == 'b') options.baseline = optarg;
    if (option == 'R') options.reduce = sct_word_option("--reduce", optarg, reductions);
    if (option == 'p') options.merging = 1 << sct_word_option("--phases", optarg, phases);
    options.all |= option == 'A';
    options.callstats |= option == 'c';
    for (const struct option *own = known; own->name; own++)
      if (own->val == option && strchr("rtTd", option))
        sct_append(&options.narrowing, " --%s %s", own->name, optarg);
  }
  if (optind != argc - 1) sct_fail("report takes one profile; see 'sct report --help'");
  const struct sct_writer *named = options.output ? sct_writer_for_file(options.output) : NULL;
  if (!options.writer)
    options.writer = named && !(named->flags & SCT_APPENDED) ? named : sct_writer_named("summary");
  return options;
}

static void check_ids(const sct_number_set *list, int count, const char *kind) {
  SCT_EACH (range, *list)
    if (range->first >= count)
      sct_fail("there is no %s %d: the last is %d", kind, range->first, count - 1);
}

/* The classic report gets no note, as scripts read it. */
static void mark_narrowed(struct sct_profile *profile, const struct options *options) {
  struct sct_run *run = &profile->run;
  run->whole_length = sct_run_length(profile);
  if (!run->narrowed) {
    struct sct_diagnosis diagnosis = sct_diagnose(profile, NULL);
    run->whole_verdict = sct_intern(profile, diagnosis.verdict.text);
    sct_diagnosis_free(&diagnosis);
  }
  char *all = run->narrowed ? sct_format("%s%s", run->narrowed, options->narrowing)
                            : sct_copy(options->narrowing + 1);
  char *note =
      sct_format("This view is narrowed by%s. Shares are of the whole run.", options->narrowing);
  run->narrowed = sct_intern(profile, all);
  if (options->writer != sct_writer_named("classic")) sct_profile_note(profile, note);
  free(all);
  free(note);
}

static void choose(struct sct_stored *stored, const struct options *options, const char *path) {
  struct sct_choices *choices = &stored->profile.choices;
  bool some_ranks = options->ranks.count || options->threads.count;
  if (!stored->processes.count &&
      (some_ranks || options->merging != NOT_GIVEN || options->callstats ||
       (options->reduce != NOT_GIVEN && options->reduce != REDUCE_RANKS)))
    sct_fail("%s was reduced over its ranks, so it holds no detail to choose from; run without "
             "SCT_PROC_CHOICE=SCT_REDUCE_ALL",
             path);
  check_ids(&options->ranks, stored->profile.run.ranks, "rank");
  check_ids(&options->threads, stored->profile.run.threads, "thread");
  if (options->ranks.count) choices->rank = SCT_EACH_ONE;
  if (options->threads.count) choices->thread = SCT_EACH_ONE;
  if (options->reduce != NOT_GIVEN && stored->processes.count) {
    if (options->threads.count && options->reduce & REDUCE_THREADS)
      sct_fail("a reduction over threads takes them all, so leave out --threads");
    choices->rank = options->reduce & REDUCE_RANKS ? SCT_REDUCED : SCT_EACH_ONE;
    choices->thread = options->reduce & REDUCE_THREADS ? SCT_REDUCED : SCT_EACH_ONE;
  }
  if (options->merging != NOT_GIVEN) choices->merging = options->merging;
  choices->callstats |= options->callstats;
  if (*options->narrowing) mark_narrowed(&stored->profile, options);
  if (some_ranks) {
    sct_select_ranks(stored, &options->ranks, &options->threads);
    sct_name_stored_code(stored); /* the stacks of single ranks have no names */
  }
  if (options->timers.count || options->depth != NOT_GIVEN) {
    const char *unused = sct_select_timers(
        stored, &options->timers, options->depth == NOT_GIVEN ? SCT_MAX_DEPTH + 1 : options->depth);
    if (unused) sct_fail("%s has no timer '%s'", path, unused);
  }
  sct_select_reduced_rows(stored);
}

static void explain_calls(const struct sct_stored *stored, const char *path) {
  bool slowest = false;
  SCT_EACH (process, stored->processes)
    if (process->recent_calls.count) return;
  SCT_EACH (timer, stored->profile.paths)
    SCT_EACH (history, timer->history) slowest |= history->slowest.count > 0;
  struct sct_timeline timeline = sct_timeline_of(&stored->profile);
  const char *contents = slowest ? "has only each timer's slowest" : "is empty";
  if (timeline.lanes.count)
    contents = slowest ? "has only each timer's slowest and one replayed window"
                       : "has only one replayed window";
  sct_timeline_free(&timeline);
  sct_say("%.200s holds no recent calls, so the trace %s; the snapshots of a run with "
          "SCT_SNAPSHOT_DIR keep its long ones",
          path, contents);
}

static void print(const struct sct_writer *writer, const struct sct_view *view) {
  if (!sct_write_to_stream(writer, view, stdout))
    sct_fail("cannot write the output: %s", sct_write_error(errno));
}

static void write_file(const struct sct_writer *writer, const struct sct_view *view,
                       const char *output) {
  const char *in_folder = sct_file_in_folder(output);
  char *path = sct_format("%s%s%s", output, in_folder, *in_folder ? writer->extension : "");
  if (!sct_write_to_file(writer, view, path, false)) {
    if (errno != ENXIO) sct_fail("cannot write %s: %s", path, sct_write_error(errno));
    sct_say("cannot write %.200s: %s; the text report goes to stdout", path,
            sct_write_error(errno));
    print(sct_writer_named("classic"), view);
  }
  free(path);
}

int sct_command_report(int argc, char **argv) {
  struct options options = read_options(argc, argv);
  const struct sct_writer *writer = options.writer;
  const char *path = argv[optind];
  if (writer->flags & SCT_BINARY && !options.output &&
      (isatty(STDOUT_FILENO) || writer->flags & SCT_DENSE))
    sct_fail("%s is a binary format, so name a file with -o", writer->name);
  char *error = NULL;
  struct sct_baseline *baseline =
      options.baseline ? sct_baseline_read(options.baseline, &error) : NULL;
  if (error) sct_fail("%s", error);
  bool shows_notes = !options.output && writer->flags & SCT_SHOWS_NOTES;
  struct sct_stored stored;
  error = sct_load(&stored, path, options.job, shows_notes ? NULL : stderr);
  if (error) sct_fail("%s", error);
  error = writer->flags & SCT_DENSE ? sct_check_array_sizes(&stored) : NULL;
  if (error) sct_fail("%s: %s", path, error);
  choose(&stored, &options, path);
  if (writer->flags & SCT_SHOWS_CALLS) explain_calls(&stored, path);
  struct sct_view view = sct_stored_view(&stored);
  view.baseline = baseline;
  view.all = options.all;
  if (options.output)
    write_file(writer, &view, options.output);
  else
    print(writer, &view);
  sct_baseline_free(baseline);
  sct_stored_free(&stored);
  free(options.ranks.at);
  free(options.threads.at);
  free(options.timers.at);
  free(options.narrowing);
  return 0;
}
