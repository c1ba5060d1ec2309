/* Wraps libgomp's tasks. They run while threads wait, and are useful time.
 *
 * A task is a function and a block of data, which the runtime copies. We put a header in front of
 * the block, to carry the program's function to wherever the task runs. */
#include "intercept/openmp/gomp.h"
#include "intercept/process/connection.h"

#include <stdlib.h>
#include <string.h>

enum { FLAG_REDUCTION = 1 << 12, FLAG_DETACH = 1 << 13 };

struct header {
  /* The runtime uses the start of a block: for a loop's bounds and then its reductions, or for
   * the event of a detached task. The first `written` bytes are handed on to the program's. */
  sct_gomp_ull start[3];
  size_t written;
  size_t offset; /* of the program's block */
  sct_gomp_body *body;
  sct_gomp_copier *copy;
  void *original;
};

/* The first five arguments of GOMP_task and GOMP_taskloop. */
struct task {
  sct_gomp_body *body;
  void *data;
  sct_gomp_copier *copy;
  long size, alignment;
};

static void run_task(void *block) {
  const struct header *header = block;
  char *data = (char *)block + header->offset;
  memcpy(data, header->start, header->written);
  enum sct_team_activity before = sct_team_switch(SCT_WORKING);
  header->body(data);
  sct_team_switch(before);
}

static void copy_task(void *to, void *from) {
  const struct header *header = from;
  memcpy(to, header, sizeof *header);
  header->copy((char *)to + header->offset, header->original);
}

/* Replaces the task by one with a header, and returns the memory to free once the runtime has been
 * called. It is not on the stack, where tasks that run at once pile up and a block can be large.
 *
 * A task with no copier must not get one: the runtime would then keep a block for every task of
 * an undeferred loop on the stack at once. */
static __attribute__((noinline)) void *add_header(struct task *task, size_t read, size_t written) {
  SCT_KEEP_ERRNO;
  size_t least = _Alignof(struct header);
  size_t alignment = (size_t)task->alignment > least ? (size_t)task->alignment : least;
  size_t offset = (sizeof(struct header) + alignment - 1) & -alignment;
  char *room = malloc(alignment + offset + (task->copy ? 0 : (size_t)task->size));
  if (!room) {
    sct_core->program.unobserved("memory ran out while following OpenMP tasks");
    return NULL;
  }
  char *block = room + (-(uintptr_t)room & (alignment - 1));
  struct header header = {{0}, written, offset, task->body, task->copy, task->data};
  if (read) memcpy(header.start, task->data, read);
  memcpy(block, &header, sizeof header);
  if (!task->copy && task->data) memcpy(block + offset, task->data, (size_t)task->size);
  *task = (struct task){run_task, block, task->copy ? copy_task : NULL, (long)offset + task->size,
                        (long)alignment};
  return room;
}

static bool watched(const struct sct_gomp *runtime) {
  return sct_core && sct_gomp_current && !runtime->has_ompt;
}

void GOMP_task(sct_gomp_body *body, void *data, sct_gomp_copier *copy, long size, long alignment,
               bool deferrable, unsigned flags, void **depend, int priority, void *detach) {
  const struct sct_gomp *runtime = SCT_GOMP_OF_CALLER;
  struct task task = {body, data, copy, size, alignment};
  enum sct_team_activity before = sct_member.activity;
  void *room = NULL;
  if (watched(runtime)) {
    room = add_header(&task, 0, flags & FLAG_DETACH && data ? sizeof(void *) : 0);
    /* An undeferred task first waits for those that it depends on. */
    if (!deferrable) sct_team_switch(SCT_WAITING);
  }
  runtime->GOMP_task(task.body, task.data, task.copy, task.size, task.alignment, deferrable, flags,
                     depend, priority, detach);
  free(room);
  sct_team_switch(before);
}

/* The call returns when the loop's tasks are done, so the caller waits in it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations. */
#define WRAP_TASKLOOP(result, name, parameters, ...)                                               \
  result name parameters {                                                                         \
    const struct sct_gomp *runtime = SCT_GOMP_OF_CALLER;                                           \
    struct task task = {body, data, copy, size, alignment};                                        \
    enum sct_team_activity before = sct_member.activity;                                           \
    void *room = NULL;                                                                             \
    if (watched(runtime)) {                                                                        \
      size_t bounds = 2 * sizeof start;                                                            \
      room = add_header(&task, flags & FLAG_REDUCTION ? bounds + sizeof(void *) : 0, bounds);      \
      sct_team_switch(SCT_WAITING);                                                                \
    }                                                                                              \
    runtime->name(task.body, task.data, task.copy, task.size, task.alignment, flags, tasks,        \
                  priority, start, end, step);                                                     \
    free(room);                                                                                    \
    sct_team_switch(before);                                                                       \
  }
SCT_GOMP_TASKLOOP(WRAP_TASKLOOP, GOMP_taskloop, long)
SCT_GOMP_TASKLOOP(WRAP_TASKLOOP, GOMP_taskloop_ull, sct_gomp_ull)
/* NOLINTEND(bugprone-macro-parentheses) */
