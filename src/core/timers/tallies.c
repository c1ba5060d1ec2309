#include "core/timers/tallies.h"

#include "base/lock.h"

#include <string.h>

enum { FIRST_ROOM = 64 };

_Atomic(struct sct_tallies *) sct_tally_stores;
atomic_bool sct_tallies_are_incomplete;

static size_t hash_count(int room) { return (size_t)room / SCT_TALLIES_PER_HASH; }

static void add_to_chain(struct sct_tallies *store, struct sct_tally *tally) {
  struct sct_tally **chain = sct_tally_chain(store, tally->key);
  tally->same_hash = *chain;
  *chain = tally;
}

static void enlist(struct sct_tallies *store) {
  store->next = sct_tally_stores;
  while (!atomic_compare_exchange_weak(&sct_tally_stores, &store->next, store)) continue;
}

static bool grow(struct sct_tallies *store, int room) {
  SCT_DEFER_SIGNALS;
  int more = room - store->room;
  struct sct_tally *unused = sct_arena_take(
      &store->arena, (size_t)more * sizeof *unused + hash_count(room) * sizeof(struct sct_tally *));
  if (!unused) return false;
  if (!store->room) enlist(store);
  store->unused = unused;
  store->by_hash = (struct sct_tally **)(unused + more);
  store->room = room;
  for (struct sct_tally *tally = store->first; tally; tally = tally->next)
    add_to_chain(store, tally);
  return true;
}

bool sct_tallies_reserve(struct sct_tallies *store, int room) {
  return store->is_reserved = store->is_reserved || grow(store, room);
}

static int most_places(enum sct_tally_kind kind) {
  return kind == SCT_REGION_TALLY ? SCT_MOST_REGIONS : SCT_MOST_PLACES;
}

struct sct_tally *sct_tally_add(struct sct_tallies *store, const struct sct_tally_key *key) {
  if (store->count == store->room && store->is_reserved) return NULL;
  if (store->count == store->room && !grow(store, store->room ? 2 * store->room : FIRST_ROOM)) {
    sct_tallies_are_incomplete = true;
    return NULL;
  }
  struct sct_tally *tally = store->unused++;
  tally->key = *key;
  store->count++;
  store->count_of[key->kind]++;
  add_to_chain(store, tally);
  SCT_RELEASE(*(store->last ? &store->last->next : &store->first), tally);
  return store->last = tally;
}

struct sct_tally *sct_tally_make(struct sct_tallies *store, struct sct_tally_key key) {
  struct sct_tally *tally = NULL;
  if (store->count_of[key.kind] >= most_places(key.kind)) {
    key.place = NULL;
    tally = sct_tally_find(store, key);
  }
  return tally ? tally : sct_tally_add(store, &key);
}

void sct_tallies_book(struct sct_tallies *store, const struct sct_slot *slot, int metric,
                      double amount) {
  struct sct_tally *tally = sct_tally_for(
      store, (struct sct_tally_key){slot, .kind = SCT_BOOKING_TALLY, .variant = metric});
  if (!tally) return;
  SCT_ADD(tally->all[SCT_AMOUNT], amount);
  SCT_ADD(tally->all[SCT_COUNT], 1);
}

void sct_tallies_reset(int timer) {
  SCT_EACH_TALLY (tally, store) {
    int owner = tally->key.slot ? tally->key.slot->timer : SCT_PROGRAM;
    if (timer != SCT_EVERY_TIMER && timer != owner) continue;
    SCT_STORE(tally->largest_team, 0);
    for (int sum = 0; sum < SCT_TALLY_SUMS; sum++)
      SCT_RELEASE(tally->voided[sum], SCT_LOAD(tally->all[sum]));
  }
}

/* A handler that is late in leaving may still touch the memory, so that stays. */
static void empty_reserved(struct sct_tallies *store) {
  store->unused -= store->count;
  memset(store->unused, 0, (size_t)store->count * sizeof *store->unused);
  if (store->count)
    memset((void *)store->by_hash, 0, hash_count(store->room) * sizeof(struct sct_tally *));
  memset(store->count_of, 0, sizeof store->count_of);
  store->first = store->last = NULL;
  store->count = 0;
  enlist(store);
}

void sct_tallies_clear(void) {
  sct_tallies_are_incomplete = false;
  struct sct_tallies *next = atomic_exchange(&sct_tally_stores, NULL);
  for (struct sct_tallies *store; (store = next);) {
    next = store->next;
    if (store->is_reserved) {
      empty_reserved(store);
    } else {
      sct_arena_free(&store->arena);
      *store = (struct sct_tallies){.count = 0};
    }
  }
}
