#include "profile/function_parts.h"

/* The same on every rank, whatever it numbers its paths. */
static uint64_t hash_of(const struct sct_profile *profile, int path, const struct sct_code *code) {
  const struct sct_context *context = &profile->contexts.at[profile->paths.at[path].context];
  uint64_t hash = sct_hash_pair(sct_hash_text(code->object), code->offset);
  hash = sct_hash_pair(hash, sct_hash_text(context->name) + (unsigned)context->group);
  for (; path >= 0; path = profile->paths.at[path].parent)
    hash = sct_hash_pair(hash, sct_hash_text(profile->paths.at[path].name));
  return hash;
}

struct split {
  int path;
  struct sct_detail whole;
};

static int order_longest(const void *left, const void *right) {
  const struct split *a = left, *b = right;
  return SCT_ORDER(b->whole.time.all.sum, a->whole.time.all.sum);
}

/* Leaves out a function that has only one, or more than there is room for. */
static void list_parts(const struct sct_profile *profile, const struct split *split,
                       struct sct_function_parts *parts) {
  int first = parts->count;
  SCT_EACH (part, profile->paths.at[split->path].details)
    if (sct_order_details_by_line(part, &split->whole) == 0 &&
        parts->count < SCT_MOST_FUNCTION_PARTS)
      parts->at[parts->count++] =
          (struct sct_function_part){hash_of(profile, split->path, &part->code), parts->functions};
  if (parts->count > first + 1 && parts->count < SCT_MOST_FUNCTION_PARTS)
    parts->functions++;
  else
    parts->count = first;
}

void sct_find_function_parts(const struct sct_profile *profile, struct sct_function_parts *parts) {
  SCT_ARRAY(struct split) candidates = {0};
  SCT_EACH (path, profile->paths) {
    sct_details functions = sct_details_of_kind(&path->details, SCT_FUNCTION, SCT_BY_LINE);
    SCT_EACH (whole, functions)
      if (whole->code.object && whole->time.all.count > SCT_LEADING_RANKS)
        *SCT_PUSH(candidates) = (struct split){(int)(path - profile->paths.at), *whole};
    free(functions.at);
  }
  SCT_SORT(candidates, order_longest);
  SCT_EACH (split, candidates)
    if (parts->functions < SCT_MOST_SPLIT_FUNCTIONS) list_parts(profile, split, parts);
  free(candidates.at);
}

/* -1 for a detail that is no part. */
static int function_of(const struct sct_function_parts *parts, const struct sct_profile *profile,
                       int path, const struct sct_detail *detail) {
  if (!parts->count || detail->kind != SCT_FUNCTION || !detail->code.object) return -1;
  uint64_t hash = hash_of(profile, path, &detail->code);
  for (int i = 0; i < parts->count; i++)
    if (parts->at[i].hash == hash) return parts->at[i].function;
  return -1;
}

void sct_add_function_parts(const struct sct_function_parts *parts,
                            const struct sct_profile *profile, const struct sct_process *process,
                            struct sct_ranking *times) {
  double seconds[SCT_MOST_SPLIT_FUNCTIONS] = {0};
  SCT_EACH (row, process->details) {
    int function = function_of(parts, profile, row->path, &row->detail);
    if (function >= 0) seconds[function] += row->detail.time.all.sum;
  }
  for (int function = 0; function < parts->functions; function++) {
    struct sct_ranking own = sct_ranking_of(seconds[function], process->rank);
    if (seconds[function] > 0) sct_ranking_add(&times[function], &own);
  }
}

void sct_join_function_parts(struct sct_profile *profile, const struct sct_function_parts *parts,
                             const struct sct_ranking *times) {
  struct sct_detail *wholes[SCT_MOST_SPLIT_FUNCTIONS] = {0};
  SCT_EACH (path, profile->paths) {
    size_t kept = 0;
    SCT_EACH (detail, path->details) {
      int function = function_of(parts, profile, (int)(path - profile->paths.at), detail);
      if (function >= 0 && wholes[function]) {
        sct_detail_add(wholes[function], detail, true);
        continue;
      }
      if (function >= 0) wholes[function] = &path->details.at[kept];
      path->details.at[kept++] = *detail;
    }
    path->details.count = kept;
  }
  for (int function = 0; function < parts->functions; function++)
    if (wholes[function] && times[function].all.count) wholes[function]->time = times[function];
}
