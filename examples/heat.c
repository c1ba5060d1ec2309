/* Heat diffusion on a square plate whose edges are held at 0, with MPI and OpenMP.
 *
 * Each rank owns a band of rows and swaps its outer rows with its neighbours before every step.
 * The plate starts as one arch of a sine in both directions. That shape only decays, by a known
 * factor per step, so the program can check its own result. */
#include <getopt.h>
#include <math.h>
#include <mpi.h>
#include <sct.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#define DIFFUSION 0.2 /* per step and cell; stable up to 0.25 */
#define FLOPS_PER_CELL 7
#define STEPS_PER_CHECK 50
#define PI 3.14159265358979323846

static const char usage[] = "Usage: heat [--size N] [--steps N] [--uneven]\n"
                            "  --size N   cells along an edge (1000)\n"
                            "  --steps N  time steps (1500)\n"
                            "  --uneven   give the last rank three times the rows of the others\n";

struct options {
  int size, steps;
  bool uneven;
};

/* Rows 1 to `rows` and columns 1 to `size` are the rank's own. Around them lies a frame, which
 * holds the neighbours' rows or the plate's edge. */
struct band {
  int size, first_row, rows;
  int above, below;
  double *now, *next;
};

static int rank, ranks;
static struct { int total, setup, step, halo, stencil, rows; } timers;
static struct { int cells, flops; } counters;

/* Every rank has the same arguments, so all of them leave. */
static void leave(int status, const char *message) {
  if (rank == 0) fputs(message, status ? stderr : stdout);
  MPI_Finalize();
  exit(status);
}

static int number(const char *text, long least, long most, const char *complaint) {
  char *end;
  long value = strtol(text, &end, 10);
  if (end == text || *end || value < least || value > most) leave(2, complaint);
  return (int)value;
}

static struct options read_options(int argc, char **argv) {
  static const struct option known[] = {{"size", required_argument, NULL, 'n'},
                                        {"steps", required_argument, NULL, 's'},
                                        {"uneven", no_argument, NULL, 'u'},
                                        {"help", no_argument, NULL, 'h'},
                                        {NULL, 0, NULL, 0}};
  struct options options = {.size = 1000, .steps = 1500};
  opterr = rank == 0;
  for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
    if (option == 'n')
      options.size = number(optarg, 1, 100000, "heat: --size takes a number from 1 to 100000\n");
    else if (option == 's')
      options.steps =
          number(optarg, 0, 1000000000, "heat: --steps takes a number from 0 to 10^9\n");
    else if (option == 'u')
      options.uneven = true;
    else
      leave(option == 'h' ? 0 : 2, usage);
  }
  if (optind < argc) leave(2, usage);
  return options;
}

static double *row(const struct band *band, double *field, int i) {
  return field + (size_t)i * (band->size + 2);
}

static double arch(const struct band *band, int cell) { return sin(PI * cell / (band->size + 1)); }

static struct band new_band(struct options options) {
  long shares = ranks + (options.uneven ? 2 : 0);
  if (options.size < shares) leave(2, "heat: --size is too small for this many ranks\n");
  bool last = rank == ranks - 1;
  int first = (int)((long)options.size * rank / shares);
  int end = last ? options.size : (int)((long)options.size * (rank + 1) / shares);
  struct band band = {.size = options.size,
                      .first_row = first,
                      .rows = end - first,
                      .above = rank == 0 ? MPI_PROC_NULL : rank - 1,
                      .below = last ? MPI_PROC_NULL : rank + 1};
  size_t cells = (size_t)(band.rows + 2) * (band.size + 2);
  band.now = calloc(cells, sizeof(double));
  band.next = calloc(cells, sizeof(double));
  if (!band.now || !band.next) {
    fputs("heat: out of memory; choose a smaller --size\n", stderr);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
  }
#pragma omp parallel for
  for (int i = 1; i <= band.rows; i++) {
    double height = arch(&band, first + i);
    for (int j = 1; j <= band.size; j++) row(&band, band.now, i)[j] = height * arch(&band, j);
  }
  return band;
}

static void shift_row(struct band *band, int sent, int to, int received, int from) {
  MPI_Sendrecv(row(band, band->now, sent) + 1, band->size, MPI_DOUBLE, to, 0,
               row(band, band->now, received) + 1, band->size, MPI_DOUBLE, from, 0, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
}

static void exchange_halo(struct band *band) {
  sct_start(timers.halo);
  shift_row(band, 1, band->above, band->rows + 1, band->below);
  shift_row(band, band->rows, band->below, 0, band->above);
  sct_stop(timers.halo);
}

static void diffuse_row(const struct band *band, int i) {
  const double *up = row(band, band->now, i - 1), *here = row(band, band->now, i),
               *down = row(band, band->now, i + 1);
  double *next = row(band, band->next, i);
#pragma omp simd
  for (int j = 1; j <= band->size; j++)
    next[j] = here[j] + DIFFUSION * (up[j] + down[j] + here[j - 1] + here[j + 1] - 4 * here[j]);
}

static void diffuse(struct band *band) {
  sct_start(timers.stencil);
#pragma omp parallel
  {
    /* Each thread times and counts its own share. */
    double cells = 0;
    sct_start(timers.rows);
#pragma omp for nowait
    for (int i = 1; i <= band->rows; i++) {
      diffuse_row(band, i);
      cells += band->size;
    }
    sct_count(counters.cells, cells);
    sct_count(counters.flops, cells * FLOPS_PER_CELL);
    sct_stop(timers.rows);
  }
  double *old = band->now;
  band->now = band->next;
  band->next = old;
  sct_stop(timers.stencil);
}

static double mean_temperature(const struct band *band) {
  SCT_SCOPE("mean");
  double sum = 0;
#pragma omp parallel for reduction(+ : sum)
  for (int i = 1; i <= band->rows; i++)
    for (int j = 1; j <= band->size; j++) sum += row(band, band->now, i)[j];
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return sum / band->size / band->size;
}

static double exact_mean_temperature(struct options options) {
  double half_angle = PI / (2 * (options.size + 1));
  double decay = 1 - 8 * DIFFUSION * pow(sin(half_angle), 2);
  return pow(decay, options.steps) / pow(options.size * tan(half_angle), 2);
}

static void create_timers(struct options options) {
  sct_init(8, "heat", MPI_COMM_WORLD);
  timers.total = sct_new_timer("total");
  timers.setup = sct_new_timer("setup");
  timers.step = sct_new_timer("step");
  timers.halo = sct_new_timer("halo");
  timers.stencil = sct_new_timer("stencil");
  timers.rows = sct_new_timer("rows");
  counters.cells = sct_new_counter("cells");
  counters.flops = sct_new_counter("flops");
  sct_add_report_attribute("size", options.size);
  sct_add_report_attribute("steps", options.steps);
  sct_add_report_attribute("load", options.uneven ? "uneven" : "even");
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  struct options options = read_options(argc, argv);
  create_timers(options);

  sct_start(timers.total);
  sct_start(timers.setup);
  struct band band = new_band(options);
  sct_stop(timers.setup);
  double mean = mean_temperature(&band);
  for (int step = 1; step <= options.steps; step++) {
    sct_start(timers.step);
    exchange_halo(&band);
    diffuse(&band);
    sct_stop(timers.step);
    if (step % STEPS_PER_CHECK == 0 || step == options.steps) mean = mean_temperature(&band);
  }
  sct_stop(timers.total);

  double exact = exact_mean_temperature(options);
  if (rank == 0)
    printf("mean temperature after %d steps: %.9f (exact: %.9f)\n", options.steps, mean, exact);
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);

  free(band.now);
  free(band.next);
  MPI_Finalize();
  return fabs(mean - exact) < 1e-9 ? 0 : 1;
}
