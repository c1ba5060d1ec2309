/* Under which timer each piece of GPU work was submitted, and whether its record has come. Any
 * thread may call these. They take no lock and, but for the last, constant time. */
#ifndef SCT_CORE_GPU_SUBMISSIONS_H
#define SCT_CORE_GPU_SUBMISSIONS_H

#include "core/timers/slot.h"

struct sct_submission {
  const struct sct_slot *slot; /* the innermost open timer, or NULL */
  uint64_t at;                 /* ticks */
  bool paused, is_graph;
};

/* Comes before the others. False if memory ran out. */
bool sct_submissions_start(void);
/* Before the slots are freed. It may come without a start. */
void sct_submissions_clear(void);

void sct_submissions_add(uint32_t id, struct sct_submission submission);
/* Its record need not come. */
void sct_submissions_excuse(uint32_t id);

enum sct_lookup {
  SCT_SUBMISSION_FOUND,
  SCT_SUBMISSION_UNSEEN,    /* as for what the driver launches by itself */
  SCT_SUBMISSION_FORGOTTEN, /* too many others have been waiting for their records since */
};
/* For a record that has come. */
enum sct_lookup sct_submissions_answer(uint32_t id, struct sct_submission *found);

struct sct_unanswered {
  uint64_t count, since; /* ticks */
};
/* Those before `until` that still lack a record. With `only_last`, those after the last that has
 * one. */
struct sct_unanswered sct_submissions_unanswered(uint64_t until, bool only_last);

#endif
