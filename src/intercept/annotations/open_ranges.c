#include "intercept/annotations/open_ranges.h"

#include "hooks/annotations.h"
#include "intercept/process/connection.h"

#include <stdatomic.h>
#include <stdio.h>

/* Missing in a descendant that has inherited the variables, but not the preloaded library. */
#pragma weak sct_intercept_core

enum { MOST_OPEN = 128 };

struct open_range {
  const void *stack; /* NULL if it was started, and not pushed */
  int range;
  uint64_t repeats; /* a push that lacks its pop in a loop must not fill the list */
};

struct open_ranges {
  struct open_range at[MOST_OPEN];
  int count, crossings_seen;
  uint64_t untimed_pushes;
};

static _Thread_local struct open_ranges own;

/* Of started ranges, over all threads. One "crosses" once a thread has stopped another's. */
static struct {
  atomic_int open;
  atomic_bool crosses;
} started[SCT_MAX_RANGES];
static atomic_int crossings;

static const struct sct_hooks *core(void) {
  return sct_intercept_core ? sct_intercept_core() : NULL;
}

static char *append(char *at, const char *end, const char *text) {
  size_t length = strnlen(text, (size_t)(end - at));
  /* Do not cut a character of UTF-8 in two. */
  while (length && (text[length] & 0xc0) == 0x80) length--;
  return mempcpy(at, text, length);
}

int sct_annotation_named(const char *domain, const char *name) {
  SCT_KEEP_ERRNO;
  const struct sct_hooks *hooks = core();
  if (!hooks) return -1;
  char whole[SCT_RANGE_NAME_BYTES + 1], *at = whole, *end = whole + SCT_RANGE_NAME_BYTES;
  if (domain && *domain) at = append(append(at, end, domain), end, ": ");
  *append(at, end, name && *name ? name : "(unnamed)") = '\0';
  return hooks->program.range_named(whole);
}

static void close_at(struct open_ranges *list, int index) {
  const struct sct_hooks *hooks = core();
  for (int i = list->count - 1; hooks && i >= index; i--)
    hooks->program.range_end(list->at[i].range);
  list->count--;
  for (int i = index; i < list->count; i++) {
    list->at[i] = list->at[i + 1];
    if (hooks) hooks->program.range_begin(list->at[i].range);
  }
}

/* Only the thread that began a range can end its timer, so it does that as soon as it learns. */
static struct open_ranges *own_list(void) {
  struct open_ranges *list = &own;
  int now = crossings;
  if (list->crossings_seen == now) return list;
  list->crossings_seen = now;
  for (int i = list->count - 1; i >= 0; i--)
    if (!list->at[i].stack && started[list->at[i].range].crosses) close_at(list, i);
  return list;
}

static bool begin(struct open_ranges *list, const void *stack, int range) {
  static atomic_flag warned = ATOMIC_FLAG_INIT;
  const struct sct_hooks *hooks = core();
  struct open_range *top = list->count ? &list->at[list->count - 1] : NULL;
  if (top && top->stack == stack && top->range == range) {
    top->repeats++;
  } else if (list->count < MOST_OPEN) {
    list->at[list->count++] = (struct open_range){.stack = stack, .range = range};
    if (hooks) hooks->program.range_begin(range);
  } else {
    if (hooks && !atomic_flag_test_and_set(&warned))
      fprintf(stderr,
              "sct: %d Kokkos or NVTX ranges are open on one thread, so those inside them "
              "are not timed; is a pop missing?\n",
              MOST_OPEN);
    return false;
  }
  return true;
}

/* `range` matters only without a stack. */
static bool end(struct open_ranges *list, const void *stack, int range) {
  for (int i = list->count - 1; i >= 0; i--) {
    struct open_range *open = &list->at[i];
    if (open->stack != stack || (!stack && open->range != range)) continue;
    if (open->repeats)
      open->repeats--;
    else
      close_at(list, i);
    return true;
  }
  return false;
}

void sct_annotation_push(const void *stack, int range) {
  SCT_KEEP_ERRNO;
  struct open_ranges *list = own_list();
  if (list->untimed_pushes || !begin(list, stack, range)) list->untimed_pushes++;
}

void sct_annotation_pop(const void *stack) {
  SCT_KEEP_ERRNO;
  struct open_ranges *list = own_list();
  if (list->untimed_pushes)
    list->untimed_pushes--;
  else
    end(list, stack, -1);
}

static bool can_be_timed(int range) {
  return range >= 0 && range < SCT_MAX_RANGES && !started[range].crosses;
}

void sct_annotation_start(int range) {
  SCT_KEEP_ERRNO;
  struct open_ranges *list = own_list();
  if (can_be_timed(range) && begin(list, NULL, range)) started[range].open++;
}

void sct_annotation_stop(int range) {
  SCT_KEEP_ERRNO;
  struct open_ranges *list = own_list();
  if (!can_be_timed(range)) return;
  if (end(list, NULL, range)) {
    started[range].open--;
  } else if (started[range].open > 0) {
    started[range].crosses = true;
    crossings++;
    const struct sct_hooks *hooks = core();
    if (hooks) hooks->program.range_lost(range);
  }
}
