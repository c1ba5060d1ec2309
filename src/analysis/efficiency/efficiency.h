/* The POP efficiencies of one timer. doc/efficiency.md has the formulas. */
#ifndef SCT_ANALYSIS_EFFICIENCY_EFFICIENCY_H
#define SCT_ANALYSIS_EFFICIENCY_EFFICIENCY_H

#include "profile/profile.h"

enum sct_factor {
  SCT_PARALLEL,
  SCT_LOAD_BALANCE,
  SCT_COMMUNICATION,
  SCT_MPI_PARALLEL,
  SCT_MPI_LOAD_BALANCE,
  SCT_MPI_COMMUNICATION,
  SCT_SERIALISATION,
  SCT_TRANSFER,
  SCT_OPENMP_PARALLEL,
  SCT_OPENMP_SERIAL,
  SCT_OPENMP_LOAD_BALANCE,
  SCT_OPENMP_OVERHEAD,
  SCT_DEVICE_OFFLOAD,
  SCT_FACTORS
};

struct sct_factor_name {
  const char *group, *key; /* its place in JSON: the group is NULL, "mpi" or "openmp" */
  const char *column;      /* in CSV and HDF5: "mpi_load_balance" */
  const char *label;       /* for people: "MPI load balance" */
  const char *heading;     /* the same for a narrow column */
  const char *meaning;     /* when it loses time; NULL for one that only multiplies others */
};
extern const struct sct_factor_name sct_factor_names[SCT_FACTORS];

/* NAN where not measured. */
struct sct_efficiency {
  double of[SCT_FACTORS];   /* fractions */
  double lost[SCT_FACTORS]; /* seconds of the mean CPU; they add up along the tree */
};

struct sct_efficiency sct_efficiency_of(const struct sct_profile *profile, int path);

/* Of a detail of kind SCT_OPENMP_REGION. Its own factors are SCT_OPENMP_PARALLEL and the parts
 * of that: SCT_OPENMP_LOAD_BALANCE, SCT_OPENMP_OVERHEAD and SCT_DEVICE_OFFLOAD. SCT_PARALLEL and
 * SCT_LOAD_BALANCE also hold the differences between ranks. */
struct sct_efficiency sct_efficiency_of_region(const struct sct_detail *region);

/* The tree to show for a run, in preorder: each factor is the product of its children. */
struct sct_factor_tree {
  const struct sct_factor_node {
    enum sct_factor factor;
    int depth;
  } * at;
  size_t count;
};
struct sct_factor_tree sct_factor_tree_of(const struct sct_profile *profile);

/* Whether a factor of the tree is known and not split further. The product of all such is the
 * parallel efficiency. */
bool sct_is_leaf_factor(struct sct_factor_tree tree, size_t index,
                        const struct sct_efficiency *efficiency);

/* Of `transfer`, the seconds that no faster network would save, as messages waited for these ranks'
 * turn on a core. */
double sct_transfer_without_core(const struct sct_rank_class *ranks, double transfer);
/* The same of the run's transfer. */
double sct_run_transfer_without_core(const struct sct_profile *profile);
/* Whether ranks wait so long for a core that they are starved, whatever else they wait for. */
static inline bool sct_are_crowded(const struct sct_rank_class *ranks) {
  return ranks->core_wait.count && sct_spread_mean(&ranks->core_wait) >= 0.25 * ranks->time.max;
}

#define SCT_HOW_TO_REPLAY "set SCT_IDEAL_NETWORK=1"
/* Why the replay cannot measure this program; NULL if nothing is known to prevent it. */
const char *sct_ideal_obstacle(const struct sct_profile *profile);
/* How to get a factor that is NAN, such as SCT_HOW_TO_REPLAY. */
const char *sct_how_to_measure(const struct sct_profile *profile, enum sct_factor factor);

/* The path whose efficiencies stand for the run: "(program)", or else the longest; -1 if none. */
int sct_main_path(const struct sct_profile *profile);

/* The path's time, had its ranks and threads shared the work evenly. */
double sct_balanced_time(const struct sct_path *path);

/* The first is the product of the others. */
enum sct_device_factor {
  SCT_DEVICE_PARALLEL,
  SCT_DEVICE_LOAD_BALANCE,
  SCT_DEVICE_COMMUNICATION,
  SCT_DEVICE_ORCHESTRATION,
  SCT_DEVICE_FACTORS
};

struct sct_device_factor_name {
  const char *key, *label, *meaning;
};
extern const struct sct_device_factor_name sct_device_factor_names[SCT_DEVICE_FACTORS];

struct sct_device_efficiency {
  int devices; /* if it is 0, none was measured and the rest means nothing */
  double of[SCT_DEVICE_FACTORS];
  double lost[SCT_DEVICE_FACTORS]; /* seconds of the mean device */
};

/* Where records are missing, a device only seems to idle, so there are no efficiencies. */
bool sct_has_all_gpu_records(const struct sct_profile *profile);
struct sct_device_efficiency sct_device_efficiency_of(const struct sct_profile *profile);

#endif
