/* Who counts an event, so that the sum over ranks and threads holds it once. */
#include "sources/events/source.h"

#include "base/diagnostics.h"

#include <string.h>

static const char *const components_of_process[] = {"cuda", "intel_gpu", "io",
                                                    "rocm", "rocp_sdk",  NULL};
static const char *const components_of_node[] = {
    "amd_smi",      "coretemp",  "emon",     "host_micpower",     "infiniband",
    "libmsr",       "lmsensors", "lustre",   "micpower",          "mx",
    "net",          "nvml",      "pcp",      "perf_event_uncore", "powercap",
    "powercap_ppc", "rapl",      "rocm_smi", "sensors_ppc",       "stealtime",
    "vmware",       NULL};
static const char *const libraries_of_node[] = {"NODE",   "SOCKET", "PACKAGE",
                                                "UNCORE", "RAPL",   NULL};

static bool is_among(const char *word, size_t length, const char *const *words) {
  for (; *words; words++)
    if (strlen(*words) == length && strncasecmp(word, *words, length) == 0) return true;
  return false;
}

/* The name is sde:::LIBRARY::EVENT. The library may have a number, as in SOCKET0. */
static bool is_sde_of_node(const char *event) {
  const char *colons = strstr(event, ":::"), *library = colons ? colons + 3 : event;
  return is_among(library, strcspn(library, ":0123456789"), libraries_of_node) ||
         strcasestr(library, "JOULES");
}

enum sct_event_scope sct_event_scope(const char *component, const char *event) {
  if (strcmp(component, "sde") == 0) return is_sde_of_node(event) ? SCT_OF_NODE : SCT_OF_THREAD;
  if (is_among(component, strlen(component), components_of_node)) return SCT_OF_NODE;
  if (is_among(component, strlen(component), components_of_process)) return SCT_OF_PROCESS;
  return SCT_OF_THREAD;
}

/* The value of the first variable that is set, or NULL. */
static const char *first_set(const char *const *variables) {
  while (*variables && !getenv(*variables)) variables++;
  return *variables ? getenv(*variables) : NULL;
}

bool sct_first_rank_of_node(void) {
  /* Slurm's comes last, as mpirun may itself have been started by srun. */
  static const char *const in_node[] = {"OMPI_COMM_WORLD_LOCAL_RANK",
                                        "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID",
                                        "PALS_LOCAL_RANKID",
                                        "FLUX_TASK_LOCAL_ID",
                                        "SLURM_LOCALID",
                                        NULL};
  static const char *const in_job[] = {"PMIX_RANK", "PMI_RANK", NULL};
  const char *rank = first_set(in_node);
  if (!rank && (rank = first_set(in_job)))
    sct_warn("the launcher does not say which ranks share a node, so the events of a node are "
             "counted on rank 0's alone; set MPI_LOCALRANKID to each rank's number in its node");
  return !rank || strtol(rank, NULL, 10) == 0;
}
