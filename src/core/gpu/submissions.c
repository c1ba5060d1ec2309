#include "core/gpu/submissions.h"

#include "core/timers/registry.h"

/* Drivers queue about a thousand launches, and buffer a few thousand records, or some hundred
 * thousand behind a long kernel. BUCKETS is a prime, as ids tend to grow in even steps. */
enum { MOST_RECENT = 1 << 16, MOST_OVERDUE = 1 << 18, BUCKETS = 65521 };
enum { PAUSED = 1, GRAPH = 2, ANSWERED = 4, EXCUSED = 8 };

struct entry {
  _Atomic(const struct sct_slot *) slot;
  _Atomic uint64_t at;
  _Atomic uint64_t previous; /* the number of the entry before it in its bucket */
  _Atomic uint32_t id, flags;
};

/* The last entries, which are numbered from 1. A bucket's chain runs from new to old, and ends at
 * the first number that has been overwritten, so nothing is ever unlinked. */
struct ring {
  uint64_t size; /* a power of two */
  _Atomic uint64_t count, cleared;
  _Atomic uint64_t newest[BUCKETS];
  struct entry entries[];
};

/* All submissions pass through the first. Halfway, those for which a record may still come are
 * copied to the second, so a kernel may outlast any number of others. */
static struct ring *_Atomic recent, *_Atomic overdue;

/* The ids that have left the second lie between these. */
static _Atomic uint32_t first_forgotten, last_forgotten;
/* When the latest submission that has a record was made. */
static _Atomic uint64_t last_answered_at;

static struct ring *new_ring(uint64_t size) {
  struct ring *ring = calloc(1, sizeof *ring + size * sizeof *ring->entries);
  if (ring) ring->size = size;
  return ring;
}

bool sct_submissions_start(void) {
  if (!recent) recent = new_ring(MOST_RECENT);
  if (!overdue) overdue = new_ring(MOST_OVERDUE);
  return recent && overdue;
}

void sct_submissions_clear(void) {
  if (recent) recent->cleared = recent->count;
  if (overdue) overdue->cleared = overdue->count;
}

static struct entry *entry_at(struct ring *ring, uint64_t number) {
  return &ring->entries[number & (ring->size - 1)];
}

static bool holds(const struct ring *ring, uint64_t number) {
  return number > ring->cleared && ring->count - number < ring->size;
}

static bool has_overflowed(const struct ring *ring) {
  return ring->count - ring->cleared > ring->size;
}

static uint64_t push(struct ring *ring, uint32_t id, const struct sct_slot *slot, uint64_t at,
                     uint32_t flags) {
  uint64_t number = ++ring->count;
  struct entry *entry = entry_at(ring, number);
  SCT_STORE(entry->slot, slot);
  SCT_STORE(entry->at, at);
  SCT_STORE(entry->id, id);
  SCT_STORE(entry->flags, flags);
  _Atomic uint64_t *newest = &ring->newest[id % BUCKETS];
  uint64_t previous = SCT_LOAD(*newest);
  do SCT_STORE(entry->previous, previous);
  while (!atomic_compare_exchange_weak(newest, &previous, number));
  return number;
}

/* One cannot tell when the last of a graph's records has come. */
static void keep_if_overdue(const struct entry *entry) {
  uint32_t flags = entry->flags;
  if (flags & ANSWERED && !(flags & GRAPH)) return;
  if (overdue->count - overdue->cleared >= overdue->size) {
    last_forgotten = entry_at(overdue, overdue->count + 1)->id;
    if (!has_overflowed(overdue)) first_forgotten = last_forgotten;
  }
  push(overdue, entry->id, entry->slot, entry->at, flags);
}

void sct_submissions_add(uint32_t id, struct sct_submission submission) {
  uint64_t number = push(recent, id, submission.slot, submission.at,
                         (submission.paused ? PAUSED : 0) | (submission.is_graph ? GRAPH : 0));
  if (number > MOST_RECENT / 2 && holds(recent, number - MOST_RECENT / 2))
    keep_if_overdue(entry_at(recent, number - MOST_RECENT / 2));
}

/* All the driver's calls within one of the runtime have the same id, so several may match. */
static bool mark(struct ring *ring, uint32_t id, uint32_t flag, struct sct_submission *found) {
  bool any = false;
  for (uint64_t number = ring->newest[id % BUCKETS]; holds(ring, number);) {
    struct entry *entry = entry_at(ring, number);
    if (entry->id == id) {
      uint32_t flags = atomic_fetch_or(&entry->flags, flag);
      struct sct_submission submission = {entry->slot, entry->at, flags & PAUSED, flags & GRAPH};
      if (!holds(ring, number)) break; /* it was overwritten meanwhile */
      if (!any) *found = submission;
      any = true;
      if (flags & flag) break; /* then the earlier ones have it too */
    }
    number = entry->previous;
  }
  return any;
}

void sct_submissions_excuse(uint32_t id) { mark(recent, id, EXCUSED, &(struct sct_submission){0}); }

enum sct_lookup sct_submissions_answer(uint32_t id, struct sct_submission *found) {
  bool is_overdue = mark(overdue, id, ANSWERED, found),
       is_recent = mark(recent, id, ANSWERED, found);
  if (is_overdue || is_recent) {
    if (found->at > last_answered_at) last_answered_at = found->at;
    return SCT_SUBMISSION_FOUND;
  }
  /* Unsigned differences stay right where the ids wrap round. */
  bool forgotten =
      has_overflowed(overdue) && id - first_forgotten <= last_forgotten - first_forgotten;
  return forgotten ? SCT_SUBMISSION_FORGOTTEN : SCT_SUBMISSION_UNSEEN;
}

/* Goes back to the entry `first`. False once `only_last` has ended the search. */
static bool count_unanswered(struct ring *ring, uint64_t first, uint64_t until, bool only_last,
                             struct sct_unanswered *unanswered) {
  for (uint64_t number = ring->count; number >= first && holds(ring, number); number--) {
    const struct entry *entry = entry_at(ring, number);
    uint64_t at = entry->at;
    if (only_last && (entry->flags & ANSWERED || at < last_answered_at)) return false;
    if (entry->flags & (ANSWERED | EXCUSED) || at > until) continue;
    unanswered->count++;
    if (at < unanswered->since) unanswered->since = at;
  }
  return true;
}

struct sct_unanswered sct_submissions_unanswered(uint64_t until, bool only_last) {
  struct sct_unanswered unanswered = {0, until};
  uint64_t count = recent->count,
           not_copied = count > MOST_RECENT / 2 ? count - MOST_RECENT / 2 : 0;
  bool saw_all = count_unanswered(recent, not_copied + 1, until, only_last, &unanswered) &&
                 count_unanswered(overdue, 1, until, only_last, &unanswered);
  if (saw_all && has_overflowed(overdue) && last_answered_at < unanswered.since)
    unanswered.since = last_answered_at;
  return unanswered;
}
