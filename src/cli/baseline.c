/* sct baseline: becomes the measuring helper, so that sct itself links no MPI. */
#include "cli/command.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "Usage: mpirun -n N sct baseline [OPTION]...\n"
    "       oshrun -n N sct baseline --shmem [OPTION]...\n"
    "Measure what communication costs at best on this machine, with 2 to N ranks.\n"
    "Give the file to 'sct report --baseline', or set SCT_BASELINE to it for a run.\n"
    "\n"
    "  -o, --output FILE  write to FILE (default: sct-baseline.json); - is stdout\n"
    "      --shmem        measure OpenSHMEM instead of MPI\n"
    "      --memory MIB   the most that a rank takes for buffers (default: 64)\n"
    "  -h, --help         show this text\n";

int sct_command_baseline(int argc, char **argv) {
  static const struct option options[] = {{"output", required_argument, NULL, 'o'},
                                          {"shmem", no_argument, NULL, 's'},
                                          {"memory", required_argument, NULL, 'm'},
                                          {0}};
  const char *output = "sct-baseline.json";
  bool shmem = false;
  double mebibytes = 64;
  for (int option; (option = sct_next_option(argc, argv, "o:", options, usage)) != -1;) {
    if (option == 'o') output = optarg;
    if (option == 's') shmem = true;
    if (option == 'm') mebibytes = sct_number_option("--memory", optarg, "MiB", 0.01, 1 << 20);
  }
  if (optind < argc) sct_fail("unexpected '%s'; name the output with -o", argv[optind]);
  if (!*output) sct_fail("-o needs the name of a file");

  char *helper = sct_locate(SCT_PKGLIBEXECDIR, shmem ? "sct-baseline-shmem" : "sct-baseline-mpi");
  if (!helper)
    sct_fail("the measuring helper is missing from %s: this sct was built without %s",
             SCT_PKGLIBEXECDIR, shmem ? "OpenSHMEM" : "MPI");
  char memory[32];
  snprintf(memory, sizeof memory, "%.0f", mebibytes * (1 << 20));
  execl(helper, helper, output, memory, (char *)NULL);
  sct_fail("cannot run %s: %s", helper, strerror(errno));
}
