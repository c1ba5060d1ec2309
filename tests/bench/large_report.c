/* Streams a made-up job of 300 timers through the HTML and Cube writers.
 *
 *   large_report                         sizes, times and memory at 4,096 ranks
 *   large_report FORMAT RANKS THREADS    one report, on stdout
 *
 * "total" holds 13 stages, each of 22 kernels and an MPI_Allreduce that ends it after 60 s. Kernel
 * k takes (k + 1) / 10 s, and up to 0.96% more by rank and thread. In "stage 5", "kernel 7" takes
 * 30 s longer on the last thread of the rank two thirds into the job. Ranks go round 64 hosts. */
#include "formats/table.h"
#include "profile/ranks.h"

#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { STAGES = 13, KERNELS = 22, STAGE_SECONDS = 60, CALLS = 100, HOSTS = 64 };

static int named_path(struct sct_profile *profile, int parent, const char *kind, int number) {
  char name[32];
  snprintf(name, sizeof name, "%s %d", kind, number);
  return sct_profile_path(profile, 0, parent, name);
}

static void add_row(struct sct_process *process, int path, int thread, double time, double mpi) {
  struct sct_row row = {.path = path, .timer = -1, .thread = thread, .calls = CALLS, .time = time};
  *SCT_PUSH(row.values) = sct_value_of(SCT_MPI_TIME, mpi);
  *SCT_PUSH(process->rows) = row;
}

/* Returns the time of its slowest thread. */
static double add_kernel(struct sct_profile *profile, struct sct_process *process, int parent,
                         int stage, int kernel) {
  int path = named_path(profile, parent, "kernel", kernel), threads = process->threads;
  bool slow = stage == 5 && kernel == 7 && process->rank == profile->run.ranks * 2 / 3;
  double longest = 0;
  for (int thread = 0; thread < threads; thread++) {
    double time = (kernel + 1) / 10.0 * (1 + (process->rank * 31 + thread * 7) % 97 / 1e4);
    if (slow && thread == threads - 1) time += 30;
    add_row(process, path, threads > 1 ? thread : SCT_SERIAL_PHASE, time, 0);
    longest = fmax(longest, time);
  }
  return longest;
}

static struct sct_process make_process(struct sct_profile *profile, int rank) {
  char host[32];
  snprintf(host, sizeof host, "node%02d", rank % HOSTS);
  struct sct_process process = {.rank = rank,
                                .threads = profile->run.threads,
                                .team = 1,
                                .observed = true,
                                .host = sct_intern(profile, host),
                                .elapsed = profile->run.elapsed};
  SCT_PUSH(process.memberships)->rank = rank;
  int total = sct_profile_path(profile, 0, -1, "total");
  double all_mpi = 0;
  for (int stage = 0; stage < STAGES; stage++) {
    int path = named_path(profile, total, "stage", stage);
    double mpi = STAGE_SECONDS;
    for (int kernel = 0; kernel < KERNELS; kernel++)
      mpi -= add_kernel(profile, &process, path, stage, kernel);
    add_row(&process, path, SCT_SERIAL_PHASE, STAGE_SECONDS, mpi);
    struct sct_bin bin = {sct_size_class(8), sct_size_class((uint64_t)profile->run.ranks), CALLS,
                          8 * CALLS, mpi};
    *SCT_PUSH(process.operations) =
        (struct sct_operation_row){path, sct_intern(profile, "MPI_Allreduce"),
                                   sct_intern(profile, "all2all"), sct_intern(profile, "mpi"), bin};
    all_mpi += mpi;
  }
  add_row(&process, total, SCT_SERIAL_PHASE, process.elapsed, all_mpi);
  sct_process_sort(profile, &process);
  return process;
}

static bool each_process(const struct sct_view *view, int context, sct_visitor *visit, void *data) {
  (void)context;
  for (int rank = 0; rank < view->profile->run.ranks; rank++) {
    struct sct_process process = make_process(view->source, rank);
    visit(&process, data);
    sct_process_free(&process);
  }
  return true;
}

static void fold(const struct sct_process *process, void *profile) {
  sct_fold_process(profile, process);
}

static double seconds(void) { return (double)clock() / CLOCKS_PER_SEC; }

static double peak_megabytes(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (double)usage.ru_maxrss * 1024 / 1e6;
}

static bool report(const char *format, int ranks, int threads, FILE *out) {
  struct sct_profile profile = sct_profile_empty();
  profile.run = (struct sct_run){.program = "made-up",
                                 .elapsed = STAGES * STAGE_SECONDS,
                                 .ranks = ranks,
                                 .threads = threads,
                                 .mpi = true,
                                 .threaded = threads > 1,
                                 .complete = true};
  profile.choices.nested = true;
  sct_profile_context(&profile, "", 0);
  struct sct_view view = {.profile = &profile, .each_process = each_process, .source = &profile};
  double start = seconds();
  each_process(&view, SCT_ALL_CONTEXTS, fold, &profile);
  double folded = seconds(), memory = peak_megabytes();
  bool good = sct_write_to_stream(sct_writer_named(format), &view, out);
  if (out != stdout)
    printf("%-6s %6d %8d %10.1f %15.1f %16.1f\n", format, ranks, threads, (double)ftello(out) / 1e6,
           peak_megabytes() - memory, (seconds() - folded) / (folded - start));
  sct_profile_free(&profile);
  return good;
}

/* In a process of its own, which has its own peak of memory. */
static bool measure(const char *format, int ranks, int threads) {
  fflush(stdout);
  if (fork() == 0) {
    FILE *out = tmpfile();
    exit(!out || !report(format, ranks, threads, out));
  }
  int status;
  return wait(&status) > 0 && status == 0;
}

int main(int argc, char **argv) {
  if (argc == 4)
    return !report(argv[1], (int)strtol(argv[2], NULL, 10), (int)strtol(argv[3], NULL, 10), stdout);
  puts("format  ranks  threads  file (MB)  more peak (MB)  time / folding");
  return !(measure("html", 4096, 1) && measure("html", 4096, 8) && measure("cubex", 4096, 1) &&
           measure("cubex", 4096, 8));
}
