#include "session/unreported.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "base/text.h"
#include "core/timers/registry.h"
#include "core/timers/slot_state.h"
#include "core/timers/thread.h"
#include "hooks/run_protocol.h"
#include "session/gather/comm.h"
#include "sources/clock.h"

#include <stdatomic.h>
#include <string.h>

static atomic_bool settled, summed_up_run;

void sct_unreported_note(const struct sct_destination *destination) {
  if (destination->kind == SCT_TO_SETTINGS || destination->run_file) settled = true;
  if (destination->kind == SCT_TO_RUN) summed_up_run = true;
}

void sct_unreported_warn(const struct sct_settings *settings) {
  SCT_GUARD;
  /* Under sct run, a process that did not make the summary is a script or one of its helpers. */
  if (!(settings->outputs & SCT_FILE_OUTPUTS) || (getenv(SCT_RUN_PID) && !summed_up_run)) return;
  int rank, size;
  sct_job_rank(&rank, &size);
  if (rank != 0 || atomic_exchange(&settled, true)) return;
  sct_say("SCT_OUT or SCT_FILENAME asks for a file, but the program never called sct_report, so "
          "none is written; %s",
          summed_up_run ? "use sct run -o FILE"
                        : "call it before the end, or set SCT_SNAPSHOT_DIR");
}

enum { MOST_NAMED = 4, NAME_BYTES = 40, ENTRY_BYTES = NAME_BYTES + 48 };

/* Less than this share of the run is not worth a line from every rank, nor one for a timer that
 * merely encloses MPI_Finalize. */
static const double NOTABLE_SHARE = 0.01;

struct total {
  uint64_t calls;
  int64_t ticks;
};

/* By handle. A timer that is younger than the report has no entry. */
static struct totals {
  struct total *at;
  int count;
} reported_timers, reported_ranges;
static bool has_begun;
/* The report was made in exit. What other threads and open timers gain from then on is no part of
 * the run, as it would have been cut off in any case. */
static bool is_exiting;

static struct total total_of(int timer) {
  struct total total = {0};
  SCT_EACH_SLOT (slot, sct_timer_entry(timer)) {
    if (is_exiting && slot->thread != sct_hot.thread) continue;
    struct sct_slot_state state = sct_slot_state_of(slot);
    total.calls += state.calls;
    total.ticks += state.sum;
  }
  return total;
}

static struct totals room_for(struct totals earlier, int count) {
  free(earlier.at);
  return (struct totals){calloc((size_t)count + 1, sizeof(struct total)), count};
}

void sct_late_timers_begin(void) {
  SCT_GUARD;
  if (sct_registry.life != SCT_ACTIVE) return;
  reported_timers = room_for(reported_timers, sct_stable_count(&sct_registry.timers));
  reported_ranges = room_for(reported_ranges, sct_stable_count(&sct_registry.ranges));
  has_begun = reported_timers.at && reported_ranges.at;
  if (!has_begun) return;
  is_exiting = sct_mpi_state() == SCT_MPI_NOT_STARTED;
  SCT_EACH_LIVE_TIMER (timer)
    if (timer < reported_timers.count) reported_timers.at[timer] = total_of(timer);
  for (int range = 0; range < reported_ranges.count; range++)
    reported_ranges.at[range] = total_of(SCT_FIRST_RANGE - range);
}

struct listing {
  bool names_brief_calls;
  double notable_ticks;
  int count;
  char text[MOST_NAMED * ENTRY_BYTES];
};

static void consider(struct listing *listing, int timer, const struct totals *reported, int index) {
  struct total then = index < reported->count ? reported->at[index] : (struct total){0};
  struct total now = total_of(timer);
  if (now.calls < then.calls || now.ticks < then.ticks) then = (struct total){0}; /* a reset */
  int64_t ticks = now.ticks - then.ticks;
  bool was_called = now.calls > then.calls;
  bool is_notable = (double)ticks > listing->notable_ticks;
  if (was_called ? !is_notable && !listing->names_brief_calls : !is_notable || is_exiting) return;
  if (listing->count++ >= MOST_NAMED) return;
  snprintf(strchr(listing->text, '\0'), ENTRY_BYTES, "%s\"%.*s\" (%s)", *listing->text ? ", " : "",
           NAME_BYTES, sct_timer_entry(timer)->name, sct_duration(sct_seconds(ticks)).text);
}

void sct_late_timers_name(void) {
  SCT_GUARD;
  if (!has_begun || sct_registry.life != SCT_ACTIVE) return;
  has_begun = false;
  int rank, size;
  sct_job_rank(&rank, &size);
  struct listing listing = {.names_brief_calls = rank == 0,
                            .notable_ticks =
                                NOTABLE_SHARE * (double)(sct_now() - sct_registry.started)};
  SCT_EACH_LIVE_TIMER (timer) consider(&listing, timer, &reported_timers, timer);
  for (int range = 0; range < sct_stable_count(&sct_registry.ranges); range++)
    consider(&listing, SCT_FIRST_RANGE - range, &reported_ranges, range);
  if (!listing.count) return;
  char more[32] = "";
  if (listing.count > MOST_NAMED)
    snprintf(more, sizeof more, " and %d more", listing.count - MOST_NAMED);
  if (is_exiting)
    sct_say("the report was made before the last destructors, so it leaves out what they timed: "
            "%s%s",
            listing.text, more);
  else
    sct_say("the report was made as MPI ended, so it leaves out what rank %d timed after that: "
            "%s%s",
            rank, listing.text, more);
}
