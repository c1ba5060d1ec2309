/* Losses that the replay has measured. Their seconds are what the run would gain if that work were
 * evened out, or taken off the critical path. The pieces of work lie inside each other, and a loss
 * is named at the innermost that explains it. */
#include "analysis/diagnosis/evidence.h"

#include <math.h>

/* Of a gain. What explains this much of it needs no other cause beside it. */
static const double NEARLY_ALL = 0.9;
/* Of a chain. A function with less of it is not listed. */
static const double LINK_OF_CHAIN = 0.12;
/* Of a gain. A smaller uncertainty is not worth a word. */
static const double NOTABLE_ERROR = 0.03;
/* Of a gain. With a larger uncertainty the totals know better, if they are within it. */
static const double VAGUE = 0.15;

struct piece {
  const struct sct_delay *delay;
  int path;
  uint64_t parent; /* 0 if that is not among the pieces */
  double gain, error;
  enum { SAME_RANKS, CHANGING_RANKS, CHAIN } pattern;
  bool is_visited; /* a damaged file may have a cycle */
};

struct weighing {
  struct sct_evidence *evidence;
  const struct sct_group *group;
  double waiting; /* all that of its mean rank */
  SCT_ARRAY(struct piece) pieces;
};

#define EACH_PART(part, weighing, whole)                                                           \
  SCT_EACH (part, (weighing)->pieces)                                                              \
    if ((part)->parent == (whole))

/* Work that several groups do, as that of "(program)" may be, has no mean that would mean anything.
 */
static bool is_of_group(const struct sct_delay *delay, const struct sct_group *group) {
  const struct sct_spread *work = &delay->work.all;
  return work->count && work->count <= group->sum.time.count &&
         sct_set_has(&group->sum.ranks, work->max_rank) &&
         sct_set_has(&group->sum.ranks, work->min_rank);
}

/* The waiting that a timer's file I/O or slow calls cause, which are losses of their own. */
static double named_otherwise(const struct weighing *weighing, int path) {
  int ranks = weighing->group->sum.time.count;
  double seconds = sct_above_mean(&weighing->group->times[path].io, ranks);
  SCT_EACH (loss, weighing->evidence->losses)
    if (loss->path == path && loss->ranks.count &&
        (loss->cause == SCT_SLOW_CALLS || loss->cause == SCT_SLOW_FIRST_CALL))
      seconds += loss->seconds * fmax(0, ranks - sct_set_size(&loss->ranks)) / ranks;
  return seconds;
}

static double named_otherwise_in(const struct weighing *weighing, const struct piece *piece) {
  const struct sct_evidence *evidence = weighing->evidence;
  if (piece->delay->kind != SCT_TIMER_WORK) return named_otherwise(weighing, piece->path);
  double seconds = 0;
  for (int path = 0; path < (int)evidence->profile->paths.count; path++) {
    int around = path;
    while (around >= 0 && around != piece->path)
      around = sct_enclosing_path(evidence->profile, around, evidence->program);
    if (around < 0) continue;
    seconds += named_otherwise(weighing, path);
    /* The totals name a timer that the windows have not seen. */
    double uneven =
        sct_above_mean(&weighing->group->times[path].work.all, weighing->group->sum.time.count);
    if (uneven >= evidence->least && !sct_has_delay(evidence, weighing->group, path))
      seconds += uneven;
  }
  return seconds;
}

static struct piece weigh(const struct weighing *weighing, int path,
                          const struct sct_delay *delay) {
  const struct sct_spread *work = &delay->work.all;
  int ranks = weighing->group->sum.time.count;
  struct piece piece = {delay, path, .gain = delay->waiting / work->count,
                        .error = delay->error / work->count};
  /* What only some ranks do can be shared among all. */
  if (work->count < ranks)
    piece.gain = fmax(piece.gain, delay->critical / work->count - work->sum / ranks);
  double uneven = sct_above_mean(work, ranks), chained = delay->chained / work->count;
  if (2 * piece.error > VAGUE * piece.gain && fabs(uneven - piece.gain) <= 3 * piece.error &&
      uneven <= weighing->waiting && uneven > piece.gain / 3)
    piece.gain = uneven, piece.error = chained = 0;
  double other = named_otherwise_in(weighing, &piece);
  piece.gain = fmin(piece.gain, weighing->evidence->length) - other;
  uneven -= other;
  bool is_steady = fmax(0, uneven) + fmax(0, chained) >= SCT_DOMINANT_SHARE * piece.gain;
  /* Ranks that cut their work into different numbers of pieces seem to pass it on, even if they do
   * not. So it is no chain where the slow ranks' excess explains the gain. */
  bool is_chain = uneven < NEARLY_ALL * piece.gain && chained >= fmin(uneven, piece.gain / 2);
  piece.pattern = !is_steady ? CHANGING_RANKS : is_chain ? CHAIN : SAME_RANKS;
  /* Sharing the work evenly leaves a chain as it is, such as the filling of a pipeline. */
  if (piece.pattern == SAME_RANKS && delay->kind != SCT_TIMER_WORK)
    piece.gain -= fmax(0, fmin(chained, piece.gain - uneven));
  return piece;
}

static bool is_worth_naming(const struct weighing *weighing, const struct piece *piece,
                            double seconds) {
  double least = weighing->evidence->least / sct_group_weight(weighing->evidence, weighing->group);
  return seconds >= (piece->pattern == CHANGING_RANKS ? SCT_COMMUNICATION_FACTOR : 1) * least &&
         seconds > 2 * piece->error &&
         !weighing->evidence->profile->paths.at[piece->path].unstopped;
}

static int order_most_chained(const void *left, const void *right) {
  return SCT_ORDER(((const struct sct_delay *)right)->chained,
                   ((const struct sct_delay *)left)->chained);
}

static void say_functions_of_chain(const struct weighing *weighing, const struct piece *whole,
                                   char **text) {
  SCT_ARRAY(struct sct_delay) links = {0};
  EACH_PART (part, weighing, whole->delay->key)
    if (part->delay->kind == SCT_FUNCTION_WORK &&
        part->delay->chained >= LINK_OF_CHAIN * whole->delay->chained)
      *SCT_PUSH(links) = *part->delay;
  SCT_SORT(links, order_most_chained);
  for (size_t i = 0; i < links.count; i++) {
    char *name = sct_code_label(&links.at[i].code, false);
    sct_append(text, "%s %s", !i ? ", in" : i + 1 < links.count ? "," : " and", name);
    free(name);
  }
  free(links.at);
}

static void say_cause(const struct weighing *weighing, const struct piece *piece,
                      struct sct_loss *loss) {
  if (piece->pattern == SAME_RANKS) {
    sct_explain_imbalance(weighing->evidence, weighing->group, loss, &piece->delay->work, true);
  } else if (piece->pattern == CHAIN) {
    sct_retitle_loss(loss, "A chain of ranks");
    sct_append(&loss->text, ": they do that work one after the other");
    say_functions_of_chain(weighing, piece, &loss->text);
    sct_append(&loss->text, ".");
    loss->advice = sct_copy("A faster network would not help. Let the ranks do it side by side, or "
                            "pass it on in smaller pieces, so that the next rank starts sooner. "
                            "The last still has to wait for the first piece.");
  } else {
    sct_retitle_loss(loss, "Uneven work");
    sct_append(&loss->text, ": the slow rank changes from step to step.");
    loss->advice = sct_copy("A faster network would not help. Even out that work in each step, or "
                            "synchronise less often.");
  }
}

static void say_who_waits(const struct weighing *weighing, const struct piece *piece,
                          struct sct_loss *loss) {
  sct_set_join(&loss->waiting_ranks, &piece->delay->waiting_ranks);
  int count = sct_set_size(&loss->waiting_ranks), slow = sct_set_size(&loss->ranks);
  if (!count) return;
  char *list = sct_ranks_text(&loss->waiting_ranks, SCT_FEW_RANGES);
  if (count >= weighing->group->sum.time.count)
    sct_append(&loss->text, " All ranks wait");
  else
    sct_append(&loss->text, " R%s wait%s", list + 1, count == 1 ? "s" : "");
  sct_append(&loss->text, " for %s.",
             piece->pattern == CHAIN ? "those ahead of them"
             : slow > 1              ? "them"
                                     : "it");
  free(list);
}

/* An imbalance gets its place from the samples of its slow ranks, in places.c. */
static void say_largest_part(const struct weighing *weighing, const struct piece *whole,
                             struct sct_loss *loss) {
  const struct piece *largest = NULL;
  EACH_PART (part, weighing, whole->delay->key)
    if (part->delay->kind > SCT_OWN_WORK && part->gain >= SCT_DOMINANT_SHARE * whole->gain &&
        (!largest || part->gain > largest->gain))
      largest = part;
  if (!largest || whole->pattern == SAME_RANKS) return;
  loss->place = sct_delayed_code(largest->delay);
  bool is_listed = whole->pattern == CHAIN && largest->delay->kind == SCT_FUNCTION_WORK;
  if (!is_listed) sct_append(&loss->text, " The largest part is in %s.", loss->place);
}

static void add_loss(const struct weighing *weighing, const struct piece *piece, double seconds) {
  const struct sct_delay *delay = piece->delay;
  struct sct_evidence *evidence = weighing->evidence;
  double weight = sct_group_weight(evidence, weighing->group);
  enum sct_loss_cause cause = piece->pattern == SAME_RANKS ? SCT_IMBALANCE : SCT_WAITING_IN_TURN;
  struct sct_loss *loss =
      delay->kind > SCT_OWN_WORK
          ? sct_add_loss_in_code(evidence, cause, piece->path, sct_delayed_code(delay),
                                 weight * seconds)
          : sct_add_summed_loss(evidence, cause, piece->path, weight * seconds,
                                delay->kind == SCT_OWN_WORK ? weight * seconds : 0);
  loss->delay = delay;
  loss->uncertainty = 2 * weight * piece->error;
  if (loss->uncertainty >= NOTABLE_ERROR * loss->seconds)
    sct_append(&loss->text, ", give or take %s", sct_duration(loss->uncertainty).text);
  if (seconds < piece->gain) sct_append(&loss->text, ", beyond the losses named inside");
  say_cause(weighing, piece, loss);
  say_who_waits(weighing, piece, loss);
  say_largest_part(weighing, piece, loss);
}

/* Whether several parts of some code are uneven in one way, and are best mended as one. */
static bool is_one_loss(const struct weighing *weighing, const struct piece *whole) {
  if (whole->delay->kind == SCT_TIMER_WORK || !is_worth_naming(weighing, whole, whole->gain))
    return false;
  EACH_PART (part, weighing, whole->delay->key) {
    /* In a chain, the first and the last rank make other calls than the rest. */
    if (whole->pattern == CHAIN && part->delay->work.all.count < whole->delay->work.all.count)
      continue;
    bool is_alike = part->pattern == whole->pattern &&
                    (part->pattern != SAME_RANKS ||
                     sct_is_slow_rank(&whole->delay->work, weighing->group->sum.time.count,
                                      part->delay->work.all.max_rank));
    if (is_worth_naming(weighing, part, part->gain) &&
        (!is_alike || part->gain >= NEARLY_ALL * whole->gain))
      return false;
  }
  return true;
}

static double largest_loss(const struct weighing *weighing, size_t first) {
  const sct_losses *losses = &weighing->evidence->losses;
  double most = 0;
  for (size_t i = first; i < losses->count; i++) most = fmax(most, losses->at[i].seconds);
  return most / sct_group_weight(weighing->evidence, weighing->group);
}

/* Gives the seconds that it has named. */
/* NOLINTNEXTLINE(misc-no-recursion): it visits each of a few dozen pieces once. */
static double name_parts_of(struct weighing *weighing, uint64_t whole) {
  double named = 0;
  EACH_PART (piece, weighing, whole) {
    if (piece->is_visited) continue;
    piece->is_visited = true;
    size_t first_inside = weighing->evidence->losses.count;
    double inside = is_one_loss(weighing, piece) ? 0 : name_parts_of(weighing, piece->delay->key),
           rest = piece->gain - inside;
    /* Pieces that hide each other gain little alone, and much together. Where that is the most to
     * be had, they make one loss. */
    if (is_worth_naming(weighing, piece, rest)) {
      add_loss(weighing, piece, rest > largest_loss(weighing, first_inside) ? piece->gain : rest);
      inside = piece->gain;
    }
    named += inside;
  }
  return named;
}

double sct_diagnose_delays(struct sct_evidence *evidence, const struct sct_group *group,
                           double waiting) {
  struct weighing weighing = {evidence, group, waiting, .pieces = {0}};
  int paths = (int)evidence->profile->paths.count;
  for (int path = 0; path < paths; path++)
    SCT_EACH (delay, evidence->profile->paths.at[path].delays)
      if (is_of_group(delay, group) && weighing.pieces.count < SCT_MOST_DELAYS) {
        struct piece piece = weigh(&weighing, path, delay);
        *SCT_PUSH(weighing.pieces) = piece;
      }
  SCT_EACH (piece, weighing.pieces)
    SCT_EACH (other, weighing.pieces)
      if (other->delay->key == piece->delay->parent) piece->parent = other->delay->key;
  double named = name_parts_of(&weighing, 0);
  for (int path = 0; path < paths; path++)
    if (sct_has_delay(evidence, group, path)) named += named_otherwise(&weighing, path);
  free(weighing.pieces.at);
  return named;
}

bool sct_has_delay(const struct sct_evidence *evidence, const struct sct_group *group, int path) {
  SCT_EACH (delay, evidence->profile->paths.at[path].delays)
    if (is_of_group(delay, group)) return true;
  return false;
}
