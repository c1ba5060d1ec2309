#include "formats/json/layout.h"

const char *const sct_attribute_type_names[] = {"int", "long", "float", "double", "string", NULL};

const char *const sct_spent_keys[SCT_SPENT_METRICS] = {
    [SCT_MPI_TIME] = "mpi",
    [SCT_OPENMP_WAIT] = "waiting",
    [SCT_OPENMP_OVERHEAD_TIME] = "overhead",
    [SCT_REGION_TIME] = "regions",
    [SCT_REGION_THREAD_TIME] = "region_threads",
    [SCT_REGION_MPI_TIME] = "region_mpi",
    [SCT_IDEAL_WAIT] = "ideal_waiting",
    [SCT_USEFUL_INSTRUCTIONS] = "useful_instructions",
    [SCT_USEFUL_CYCLES] = "useful_cycles",
};

const struct sct_detail_keys sct_detail_keys[SCT_DETAIL_KINDS] = {
    [SCT_FUNCTION] = {"functions", "name", "samples"},
    [SCT_CALL_SITE] = {"sites", "function", "calls"},
    [SCT_OPENMP_REGION] = {"regions", "function", "calls"},
    [SCT_KERNEL] = {"kernels", "name", "calls"},
    [SCT_LIBRARY] = {"libraries", "name", "samples"},
};
