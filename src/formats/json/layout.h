/* What the JSON profile's writer and reader share, beside profile/fields.h. */
#ifndef SCT_FORMATS_JSON_LAYOUT_H
#define SCT_FORMATS_JSON_LAYOUT_H

#include "profile/details.h"
#include "profile/fields.h"

#define SCT_PROFILE_FORMAT "sct-profile"
enum { SCT_PROFILE_VERSION = 1 };

/* By enum sct_attribute_type. */
static const char *const sct_attribute_type_names[] = {"int", "long", "float", "double", "string"};

/* A row has these metrics in "spent", under the keys that they were released with. */
enum { SCT_SPENT_METRICS = SCT_USEFUL_CYCLES + 1 };
static const char *const sct_spent_keys[SCT_SPENT_METRICS] = {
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

/* The members that hold a kind of detail, its name and its count. */
static const struct sct_detail_keys {
  const char *list, *name, *calls;
} sct_detail_keys[SCT_DETAIL_KINDS] = {
    [SCT_FUNCTION] = {"functions", "name", "samples"},
    [SCT_CALL_SITE] = {"sites", "function", "calls"},
    [SCT_OPENMP_REGION] = {"regions", "function", "calls"},
    [SCT_KERNEL] = {"kernels", "name", "calls"},
    [SCT_LIBRARY] = {"libraries", "name", "samples"},
};

#endif
