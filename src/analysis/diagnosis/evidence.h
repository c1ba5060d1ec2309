/* What the files behind sct_diagnose share. */
#ifndef SCT_ANALYSIS_DIAGNOSIS_EVIDENCE_H
#define SCT_ANALYSIS_DIAGNOSIS_EVIDENCE_H

#include "analysis/diagnosis/diagnosis.h"
#include "base/text.h"

/* Of a loss or an excess: whatever holds this much of it explains it. */
#define SCT_DOMINANT_SHARE 0.6
/* Every parallel program communicates, and waits for its ranks' jitter. So it takes this many times
 * `least` to name that. */
#define SCT_COMMUNICATION_FACTOR 2

struct sct_evidence {
  const struct sct_profile *profile;
  sct_groups groups;
  const struct sct_group *busiest;
  int program;   /* the path of "(program)", or -1 */
  double length; /* of the run */
  double least;  /* the seconds that a loss must have to be named */
  double
      *in_small_messages; /* by path: the seconds of all ranks in operations that latency bounds */
  double without_core;    /* the seconds in MPI that looked like transfer, as ranks had no core */
  double waking_cores;    /* the waiting for a core that wake-ups of threads account for */
  sct_losses losses;
};

/* The first pass. It adds no losses, but tells the others where messages are too small. */
struct sct_findings sct_diagnose_operations(struct sct_evidence *evidence,
                                            const struct sct_baseline *baseline);

/* Each adds the losses that it finds. They run in this order, and later ones look at what earlier
 * ones have explained. */
void sct_diagnose_calls(struct sct_evidence *evidence);
void sct_diagnose_timers(struct sct_evidence *evidence);
void sct_diagnose_threads(struct sct_evidence *evidence);
void sct_diagnose_ranks(struct sct_evidence *evidence);
void sct_diagnose_gpus(struct sct_evidence *evidence);
void sct_diagnose_page_faults(struct sct_evidence *evidence);
void sct_diagnose_slow_node(struct sct_evidence *evidence);
void sct_diagnose_starvation(struct sct_evidence *evidence);
/* Adds to each loss the code in which it lies, if one place stands out. */
void sct_name_places(struct sct_evidence *evidence);
/* Says of an imbalance if it may be the core's and not the program's. */
void sct_suspect_slow_cores(struct sct_evidence *evidence);
/* Changes the headline of an unfinished run if a hang would explain it. */
void sct_suspect_hang(const struct sct_profile *profile, struct sct_loss *headline);

/* These two come last. */
struct sct_work sct_largest_work(const struct sct_evidence *evidence);
struct sct_verdict sct_verdict_of(const struct sct_evidence *evidence, const struct sct_work *work);

/* A loss whose text so far reads "Imbalance in 'solve' costs 1.20 s, 12.0% of the run". It is valid
 * until the next is added. */
struct sct_loss *sct_add_loss(struct sct_evidence *evidence, enum sct_loss_cause cause, int path,
                              double seconds);
/* The same for a sum over `path` and the timers inside it, of which `own` seconds are the path's.
 * `own` is NAN if that is not known. */
struct sct_loss *sct_add_summed_loss(struct sct_evidence *evidence, enum sct_loss_cause cause,
                                     int path, double seconds, double own);
/* The same for some code in `path`, which `words` name. It frees them. */
struct sct_loss *sct_add_loss_in_code(struct sct_evidence *evidence, enum sct_loss_cause cause,
                                      int path, char *words, double seconds);
/* `own` has a loss for each path, without its children. Those too small to be named go to the path
 * around them, and the others are added. Returns the index of the first that was added. */
size_t sct_add_losses(struct sct_evidence *evidence, enum sct_loss_cause cause, const double *own);
/* Puts other words for its cause at the start of its text. `title` is static. */
void sct_retitle_loss(struct sct_loss *loss, const char *title);
void sct_loss_free(struct sct_loss *loss);
void sct_drop_loss(struct sct_evidence *evidence, size_t index);

/* Appends a timer's name, with its parent or context if another has the same. */
void sct_say_timer(char **text, const struct sct_profile *profile, int path);
/* Appends "rank 3 on node7" or "ranks 0-3, 9 on node1 and node2". */
void sct_say_ranks(char **text, const struct sct_profile *profile, const sct_number_set *ranks);

/* What a second that the group loses costs the run: 1 for the busiest group, which the others wait
 * for, and else its share of the ranks. */
double sct_group_weight(const struct sct_evidence *evidence, const struct sct_group *group);

/* The paths with every one before those that enclose it. To be freed. */
int *sct_inner_paths_first(const struct sct_evidence *evidence);

/* The timer in which the group does most of the waiting of that cause. */
int sct_path_of_waiting(const struct sct_evidence *evidence, const struct sct_group *group,
                        enum sct_loss_cause cause);

/* Adds the loss if it is large enough. */
void sct_add_communication(struct sct_evidence *evidence, const struct sct_group *group,
                           enum sct_loss_cause cause, double seconds);

/* The largest of a group of `ranks` less their mean, where those that are not in the spread have 0.
 */
double sct_above_mean(const struct sct_spread *spread, int ranks);
bool sct_is_slow_rank(const struct sct_ranking *work, int ranks, int rank);
/* Names the slow ranks, ends the sentence, and gives advice. Without `observed`, work may be
 * waiting. */
void sct_explain_imbalance(const struct sct_evidence *evidence, const struct sct_group *group,
                           struct sct_loss *loss, const struct sct_ranking *work, bool observed);

/* Adds the losses that the replay has measured in a group, and gives the part of its mean rank's
 * `waiting` that they explain. */
double sct_diagnose_delays(struct sct_evidence *evidence, const struct sct_group *group,
                           double waiting);
/* The same for a timer that the windows of the log have missed, and whose calls differ. */
double sct_diagnose_rare_work(struct sct_evidence *evidence, const struct sct_group *group,
                              double waiting);
/* Whether the replay has tried that timer's work. */
bool sct_has_delay(const struct sct_evidence *evidence, const struct sct_group *group, int path);

#endif
