#include "session/gather/gather.h"

#include "profile/function_parts.h"
#include "profile/merge.h"
#include "profile/pack.h"

#include <errno.h>
#include <string.h>

/* How many ranks may be sending to the root at once. */
enum { WINDOW = 8 };

/* Owns all that one step allocates, so that nothing is lost if memory runs out in it. */
struct step {
  struct sct_gather *gather;
  sct_bytes bytes;
  struct sct_profile profile;
  struct sct_process process, adopted;
  int context;
  bool merging; /* the profile is half changed if memory runs out now */
  sct_visitor *visit;
  void *data;
};

static bool run(void (*action)(void *), struct step *step) {
  step->profile = sct_profile_empty();
  bool done = sct_try(action, step);
  sct_process_free(&step->process);
  sct_process_free(&step->adopted);
  sct_profile_free(&step->profile);
  if (!done) step->bytes.count = 0;
  return done;
}

static void pack_detail(void *argument) {
  struct step *step = argument;
  const struct sct_gather *gather = step->gather;
  /* Through a profile of its own, as this rank's grows by those that it merges. */
  sct_process_copy(&step->profile, &step->process, &gather->profile, &gather->process,
                   (struct sct_copy){step->context, true});
  sct_pack(&step->bytes, &step->profile, &step->process);
}

static void empty(struct sct_gather *gather) {
  sct_process_free(&gather->process);
  sct_profile_free(&gather->profile);
  free(gather->detail.at);
  gather->detail = (sct_bytes){0};
}

static void start_afresh(struct sct_gather *gather) {
  empty(gather);
  gather->counted = gather->take(gather);
  if (!gather->counted || sct_comm_rank(gather->comm) == 0) return;
  struct step step = {.gather = gather, .context = SCT_ALL_CONTEXTS};
  gather->counted = run(pack_detail, &step);
  gather->detail = step.bytes;
  if (!gather->counted) empty(gather);
}

static void merge_received(void *argument) {
  struct step *step = argument;
  step->merging = sct_unpack(step->bytes.at, step->bytes.count, &step->profile, NULL);
  if (step->merging) sct_profile_merge(&step->gather->profile, &step->profile);
}

static void pack_sums(void *argument) {
  struct step *step = argument;
  step->bytes.count = 0;
  sct_pack(&step->bytes, &step->gather->profile, NULL);
}

/* A child in the tree is a power of two further on, so a set of children is a set of bits. */
struct family {
  int parent, children, merged;
};

static struct family merge_upwards(struct sct_gather *gather) {
  int rank = sct_comm_rank(gather->comm), size = sct_comm_size(gather->comm);
  struct family family = {.parent = rank & (rank - 1)};
  struct step step = {.gather = gather};
  for (int distance = 1; !(rank & distance) && rank + distance < size; distance *= 2) {
    family.children |= distance;
    sct_comm_receive(gather->comm, rank + distance, &step.bytes);
    step.merging = false;
    bool done = run(merge_received, &step);
    if (!step.merging) continue;
    family.merged = done ? family.merged | distance : 0;
    if (!done) start_afresh(gather);
  }
  if (rank > 0) {
    run(pack_sums, &step);
    sct_comm_send(gather->comm, family.parent, &step.bytes);
  }
  free(step.bytes.at);
  return family;
}

/* A message of one byte tells a rank that what it sent has reached the root. */
static void confirm_downwards(struct sct_gather *gather, struct family family) {
  int rank = sct_comm_rank(gather->comm);
  unsigned char byte = 0;
  sct_bytes arrived = {.at = &byte, .count = 1, .room = 1};
  if (rank > 0) sct_comm_receive(gather->comm, family.parent, &arrived);
  if (!arrived.count) gather->counted = false;
  for (int distance = 1; distance <= family.children; distance *= 2)
    sct_comm_send(gather->comm, rank + distance,
                  family.merged & distance ? &arrived : &(sct_bytes){0});
}

bool sct_gather_sums(struct sct_gather *gather) {
  start_afresh(gather);
  struct family family = merge_upwards(gather);
  int lost = !gather->counted || family.merged != family.children;
  sct_comm_max(gather->comm, &lost, 1);
  if (lost) confirm_downwards(gather, family);
  return !lost;
}

/* Reports take turns, and one must get through when memory has run out. */
static struct sct_function_parts parts;

static void find_parts(void *profile) { sct_find_function_parts(profile, &parts); }

void sct_gather_function_parts(struct sct_gather *gather) {
  int rank = sct_comm_rank(gather->comm), size = sct_comm_size(gather->comm);
  if (size <= SCT_LEADING_RANKS) return;
  parts.functions = parts.count = 0;
  if (rank == 0) sct_try(find_parts, &gather->profile);
  sct_comm_broadcast(gather->comm, &parts, sizeof parts);
  if (!parts.functions) return;
  static struct sct_ranking times[SCT_MOST_SPLIT_FUNCTIONS], received[SCT_MOST_SPLIT_FUNCTIONS];
  size_t bytes = (size_t)parts.functions * sizeof *times;
  memset(times, 0, bytes);
  if (gather->counted) sct_add_function_parts(&parts, &gather->profile, &gather->process, times);
  for (int distance = 1; !(rank & distance) && rank + distance < size; distance *= 2) {
    sct_comm_receive(gather->comm, rank + distance, &(sct_bytes){(void *)received, 0, bytes});
    for (int i = 0; i < parts.functions; i++) sct_ranking_add(&times[i], &received[i]);
  }
  if (rank > 0)
    sct_comm_send(gather->comm, rank & (rank - 1), &(sct_bytes){(void *)times, bytes, bytes});
  else
    sct_join_function_parts(&gather->profile, &parts, times);
}

/* What the root asks of the ranks from `first` to `last`. Contexts go by name. */
struct pass {
  enum { FINISHED, EVERY_CONTEXT, DEFAULT_CONTEXT, NAMED_CONTEXT } wanted;
  int first, last, group;
  uint64_t name_hash;
};

static void visit_own(void *argument) {
  struct step *step = argument;
  const struct sct_process *process = &step->gather->process;
  if (step->gather->counted &&
      (step->context == SCT_ALL_CONTEXTS || sct_process_rank_in(process, step->context) >= 0))
    step->visit(process, step->data);
}

static void visit_received(void *argument) {
  struct step *step = argument;
  if (!sct_unpack(step->bytes.at, step->bytes.count, &step->profile, &step->process)) return;
  /* Writers have sized their arrays by the profile, so it must not grow now. */
  sct_process_copy(&step->gather->profile, &step->adopted, &step->profile, &step->process,
                   (struct sct_copy){SCT_ALL_CONTEXTS, false});
  step->visit(&step->adopted, step->data);
}

static bool each_rank(const struct sct_view *view, int context, sct_visitor *visit, void *data) {
  struct sct_gather *gather = view->source;
  struct pass pass = {EVERY_CONTEXT, 1, sct_comm_size(gather->comm) - 1, 0, 0};
  if (context != SCT_ALL_CONTEXTS) {
    const struct sct_context *own = &view->profile->contexts.at[context];
    pass = (struct pass){context ? NAMED_CONTEXT : DEFAULT_CONTEXT,
                         own->first_rank ? own->first_rank : 1, own->last_rank, own->group,
                         sct_hash_text(own->name)};
  }
  if (gather->renumbered) {
    pass.first = 1;
    pass.last = sct_comm_size(gather->comm) - 1;
  }
  sct_comm_broadcast(gather->comm, &pass, sizeof pass);
  struct step step = {.gather = gather, .context = context, .visit = visit, .data = data};
  bool good = run(visit_own, &step);
  for (int rank = pass.first, invited = rank; rank <= pass.last; rank++) {
    for (; invited <= pass.last && invited < rank + WINDOW; invited++)
      sct_comm_send(gather->comm, invited, &(sct_bytes){0});
    good &= sct_comm_receive(gather->comm, rank, &step.bytes);
    good = good && run(visit_received, &step);
  }
  free(step.bytes.at);
  if (!good) errno = ENOMEM;
  return good;
}

struct sct_view sct_gather_view(struct sct_gather *gather) {
  return (struct sct_view){
      .profile = &gather->profile, .each_process = each_rank, .source = gather};
}

enum { NOT_A_MEMBER = -2 };

static int wanted_context(const struct sct_gather *gather, const struct pass *pass) {
  if (!gather->counted) return NOT_A_MEMBER;
  if (pass->wanted != NAMED_CONTEXT) return pass->wanted == DEFAULT_CONTEXT ? 0 : SCT_ALL_CONTEXTS;
  SCT_EACH (membership, gather->process.memberships) {
    const struct sct_context *context = &gather->profile.contexts.at[membership->context];
    if (context->group == pass->group && sct_hash_text(context->name) == pass->name_hash)
      return membership->context;
  }
  return NOT_A_MEMBER;
}

static void answer(struct sct_gather *gather, const struct pass *pass) {
  struct step step = {.gather = gather, .context = wanted_context(gather, pass)};
  /* Visitors pass over the rows of other contexts, so the whole will do in place of a part. */
  bool whole = step.context == SCT_ALL_CONTEXTS ||
               (step.context != NOT_A_MEMBER && !run(pack_detail, &step));
  sct_comm_receive(gather->comm, 0, &(sct_bytes){0});
  sct_comm_send(gather->comm, 0, whole ? &gather->detail : &step.bytes);
  free(step.bytes.at);
}

void sct_gather_finish(struct sct_gather *gather) {
  int rank = sct_comm_rank(gather->comm);
  for (;;) {
    struct pass pass = {.wanted = FINISHED};
    sct_comm_broadcast(gather->comm, &pass, sizeof pass);
    if (pass.wanted == FINISHED) break;
    if (rank >= pass.first && rank <= pass.last) answer(gather, &pass);
  }
  empty(gather);
}
