/* The tree of efficiencies for the run, and its leaves for each timer. */
#include "analysis/efficiency/figures.h"
#include "base/text.h"
#include "report/report.h"

#include <math.h>
#include <string.h>

static const double good = 0.8, fair = 0.6;

static const struct {
  const char *heading, *meaning;
} words[SCT_FACTORS] = {
    [SCT_PARALLEL] = {"Parallel", ""},
    [SCT_LOAD_BALANCE] = {"Load balance", "some have more work than others"},
    [SCT_COMMUNICATION] = {"Communication", "even the busiest spends time in MPI"},
    [SCT_MPI_PARALLEL] = {"MPI", ""},
    [SCT_MPI_LOAD_BALANCE] = {"MPI bal.", "some ranks have more work than others"},
    [SCT_MPI_COMMUNICATION] = {"MPI comm.", "even the busiest rank spends time in MPI"},
    [SCT_SERIALISATION] = {"Serialis.", "ranks wait in turn, on any network"},
    [SCT_TRANSFER] = {"Transfer", "moving data takes time"},
    [SCT_OPENMP_PARALLEL] = {"OpenMP", ""},
    [SCT_OPENMP_SERIAL] = {"OMP serial", "threads idle outside parallel regions"},
    [SCT_OPENMP_LOAD_BALANCE] = {"OMP bal.", "threads wait at barriers"},
    [SCT_OPENMP_OVERHEAD] = {"OMP overh.", "starting regions, critical sections and locks"},
    [SCT_DEVICE_OFFLOAD] = {"Offload", "the host waits for its GPU, often rightly"},
};

/* A low factor is coloured only where it costs the run something. */
static void factor_cell(struct sct_document *document, const struct sct_efficiency *efficiency,
                        enum sct_factor factor, double length, const char *unknown) {
  double value = efficiency->of[factor];
  bool matters = value < good && efficiency->lost[factor] > SCT_NOTABLE * length;
  enum sct_style style = !matters ? SCT_PLAIN : value < fair ? SCT_RED : SCT_YELLOW;
  sct_styled_cell(document, style, isnan(value) ? unknown : sct_percent(value).text);
}

static void print_tree(struct sct_document *document, const struct sct_profile *profile, int whole,
                       const struct sct_efficiency *efficiency) {
  const struct sct_factor_node *nodes;
  size_t count = sct_factor_tree(profile, &nodes);
  const char *how = NULL;
  double length = sct_run_length(profile);
  sct_document_begin_table(document, "lrrl");
  if (whole == sct_profile_program(profile))
    sct_document_cells(document, "Whole program", NULL);
  else
    sct_document_cell(document, "Timer '%s'", profile->paths.at[whole].name);
  sct_document_cells(document, "Efficiency", "Lost", "Time is lost when", NULL);
  for (size_t i = 0; i < count; i++) {
    enum sct_factor factor = nodes[i].factor;
    bool known = !isnan(efficiency->of[factor]);
    sct_document_cell(document, "%*s%s", 2 * nodes[i].depth, "", sct_factor_names[factor].label);
    factor_cell(document, efficiency, factor, length, "not measured");
    sct_document_cells(document, known ? sct_duration(efficiency->lost[factor]).text : "", NULL);
    sct_styled_cell(document, SCT_DIM, words[factor].meaning);
    if (!known && !how) how = sct_how_to_measure(profile, factor);
  }
  sct_document_end_table(document);
  if (how) sct_document_paragraph(document, "Not measured: %s.", how);
}

static bool has_usage(const struct sct_profile *profile, const struct sct_path *path) {
  (void)profile;
  return path->usage.cpus > 0;
}

static void print_timers(struct sct_document *document, const struct sct_profile *profile,
                         const struct sct_efficiency *whole) {
  enum sct_factor factors[SCT_FACTORS] = {SCT_PARALLEL};
  size_t count = 1 + sct_leaf_factors(profile, whole, factors + 1);
  double length = sct_run_length(profile);
  char columns[SCT_FACTORS + 2] = "l";
  memset(columns + 1, 'r', count);
  sct_document_begin_table(document, columns);
  sct_document_cells(document, "Efficiency by timer", NULL);
  for (size_t i = 0; i < count; i++) sct_document_cells(document, words[factors[i]].heading, NULL);
  struct sct_outline outline = sct_outline_of(profile, SCT_TIMERS_IN_TABLES, has_usage);
  for (size_t at = 0; outline.rows.count > 1 && at < outline.rows.count; at++) {
    const struct sct_outline_row *row = &outline.rows.at[at];
    sct_label_cell(document, row);
    for (size_t i = 0; row->path && i < count; i++)
      factor_cell(document, &row->figures.efficiency, factors[i], length, "-");
    sct_document_end_row(document);
  }
  sct_document_end_table(document);
  sct_outline_free(&outline);
}

void sct_summarise_efficiency(struct sct_document *document, const struct sct_profile *profile) {
  const struct sct_run *run = &profile->run;
  int whole = sct_main_path(profile);
  if (whole < 0) return;
  bool parallel = run->mpi || run->ranks > 1 || profile->paths.at[whole].usage.cpus > 1;
  struct sct_efficiency efficiency = sct_efficiency_of(profile, whole);
  if (isnan(efficiency.of[SCT_PARALLEL])) {
    if (parallel || run->threads > 1 || run->openmp || run->unobserved)
      sct_document_paragraph(document, "Efficiencies were not measured: %s.",
                             sct_how_to_measure(profile, SCT_PARALLEL));
  } else if (parallel) {
    print_tree(document, profile, whole, &efficiency);
    print_timers(document, profile, &efficiency);
  }
}
