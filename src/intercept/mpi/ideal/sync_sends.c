/* A synchronous send waits for its receiver, on an ideal network too. The receiver answers with the
 * clock at which it posted the receive, but may do so only much later, even after it has heard from
 * the sender again. So it waits just briefly, and corrects its clock if the answer is late. */
#include "intercept/mpi/ideal/internal.h"

#include <stdlib.h>

/* How long a sender waits for an answer, as a fraction of the time that its call has blocked. */
static const double BRIEFLY = 0.05;

/* Seconds. A standard send that is done sooner has not waited for anyone. */
static const double UNBLOCKED = 20e-6;

struct sct_sync_send {
  struct sct_entry entry;
  bool standard, answered, complete;
  double latest;      /* the clock that a standard send can reach */
  double posted;      /* the answer */
  double useful_time; /* at completion */
  uint64_t call;      /* that completed it */
};

static struct sct_table sync_sends;
static uint64_t issued, call;
static double call_began, clock_at_call;
static size_t unanswered, unanswered_in_call; /* among those that are complete */

struct sct_sync_send *sct_sync_send_new(uint64_t *number) {
  struct sct_sync_send *sync_send = sct_ideal_alloc(sizeof *sync_send);
  if (!sync_send) return NULL;
  *sync_send = (struct sct_sync_send){0};
  *number = ++issued;
  sct_table_add(&sync_sends, &sync_send->entry, *number, 0);
  return sync_send;
}

void sct_sync_send_drop(struct sct_sync_send *sync_send) {
  sct_table_remove(&sync_sends, &sync_send->entry);
  free(sync_send);
}

void sct_sync_send_make_standard(struct sct_sync_send *sync_send) { sync_send->standard = true; }

bool sct_sync_send_is_standard(const struct sct_sync_send *sync_send) {
  return sync_send->standard;
}

static void settle(struct sct_sync_send *sync_send) {
  if (sync_send->standard && sync_send->posted > sync_send->latest)
    sync_send->posted = sync_send->latest;
  sct_catch_up(sync_send->posted + sct_useful_time() - sync_send->useful_time);
  sct_sync_send_drop(sync_send);
}

void sct_sync_send_answer(uint64_t number, double clock) {
  struct sct_sync_send *sync_send = sct_table_find(&sync_sends, number, 0);
  if (!sync_send) return;
  sync_send->answered = true;
  sync_send->posted = clock;
  if (!sync_send->complete) return;
  unanswered--;
  unanswered_in_call -= sync_send->call == call;
  settle(sync_send);
}

void sct_sync_send_complete(struct sct_sync_send *sync_send) {
  if (sync_send->standard) {
    double blocked = PMPI_Wtime() - call_began;
    if (blocked < UNBLOCKED) {
      sct_sync_send_drop(sync_send);
      return;
    }
    sync_send->latest = clock_at_call + blocked;
  }
  sync_send->complete = true;
  sync_send->useful_time = sct_useful_time();
  sync_send->call = call;
  if (sync_send->answered) {
    settle(sync_send);
  } else {
    unanswered++;
    unanswered_in_call++;
  }
}

bool sct_sync_sends_unanswered(void) { return unanswered; }

void sct_sync_sends_begin_call(void) {
  call++;
  unanswered_in_call = 0;
  if (!sync_sends.count) return;
  call_began = PMPI_Wtime();
  clock_at_call = sct_ideal_time();
}

void sct_sync_sends_end_call(bool (*read_stamp)(void)) {
  if (!unanswered_in_call) return;
  double now = PMPI_Wtime(), deadline = now + BRIEFLY * (now - call_began);
  while (unanswered_in_call && (read_stamp() || PMPI_Wtime() < deadline)) continue;
}
