/* The OMPT tool, for the runtimes of LLVM and Intel. GCC has no omp-tools.h, so the few types and
 * numbers that it needs are declared here, as OpenMP 5 fixes them. */
#include "base/loader_error.h"
#include "intercept/openmp/team.h"
#include "intercept/process/connection.h"

#include <dlfcn.h>
#include <stddef.h>
#include <stdlib.h>

typedef union {
  uint64_t value;
  void *pointer;
} tool_data;

typedef void any_function(void);
typedef any_function *lookup_function(const char *name);

struct tool {
  int (*initialize)(lookup_function *lookup, int device, tool_data *data);
  void (*finalize)(tool_data *data);
  tool_data data;
};

enum {
  ON_PARALLEL_BEGIN = 3,
  ON_PARALLEL_END = 4,
  ON_TASK_SCHEDULE = 6,
  ON_IMPLICIT_TASK = 7,
  ON_SYNC_REGION_WAIT = 16,
  ON_MUTEX_ACQUIRE = 26,
  ON_MUTEX_ACQUIRED = 27,
};
enum { SET_ALWAYS = 5, SCOPE_BEGIN = 1, TASK_INITIAL = 1, PARALLEL_LEAGUE = 0x40000000 };
enum { BARRIER_IMPLICIT = 2, BARRIER_OF_PARALLEL = 9 };
enum { MUTEX_CRITICAL = 5, MUTEX_ORDERED = 7 };

/* A task's tool data holds its activity, which the thread resumes when it returns to that task. */
_Static_assert(SCT_WORKING == 0, "the runtime starts a task's data at 0");

/* A region's tool data points to its struct sct_parallel_region. With this bit, the region is
 * nested, and the other bits are the timer under which its workers are sampled. */
enum { NESTED = 1 };

/* On a cache line of its own, since the whole team reads it. */
static _Thread_local struct {
  _Alignas(64) struct sct_parallel_region region;
} opened SCT_TLS_MODEL;

static _Thread_local struct {
  int depth; /* of implicit tasks */
  int team_size;
  bool leads_team;
  const void *opened_at;
} self SCT_TLS_MODEL;

static void on_parallel_begin(tool_data *task, const void *frame, tool_data *parallel,
                              unsigned requested, int flags, const void *code) {
  (void)task, (void)frame, (void)requested;
  /* `code` is a return address, which may belong to the next line. */
  const void *place = sct_outlined ? sct_outlined : code ? (const char *)code - 1 : NULL;
  sct_outlined = NULL;
  if ((self.depth || flags & PARALLEL_LEAGUE) && sct_team_can_assist())
    parallel->value = (uintptr_t)sct_core->threads.sampled_timer() | NESTED;
  if (self.depth || flags & PARALLEL_LEAGUE || !sct_team_measurable()) return;
  self.opened_at = code;
  parallel->pointer = &opened.region;
  struct sct_region_call call = {.returns_to = code};
  sct_note_position(&call.position);
  sct_team_fork(&opened.region, place, code ? &call : NULL);
}

static void on_parallel_end(tool_data *parallel, tool_data *task, int flags, const void *code) {
  (void)task, (void)flags, (void)code;
  if (parallel->pointer == &opened.region)
    sct_core->threads.region_join(&opened.region, self.team_size);
}

static void on_implicit_task(int endpoint, tool_data *parallel, tool_data *task, unsigned team_size,
                             unsigned index, int flags) {
  /* In a teams construct, the first thread of each further team works like one of a nested team. */
  if (flags & TASK_INITIAL) {
    bool begins = endpoint == SCOPE_BEGIN;
    if (begins ? !index || !parallel || !(parallel->value & NESTED) : !self.leads_team) return;
    self.leads_team = begins;
  }
  if (endpoint == SCOPE_BEGIN) {
    if (task->value) task->value = SCT_WORKING;
    if (self.depth++ || !parallel->pointer) return;
    self.team_size = (int)team_size;
    if (parallel->value & NESTED)
      sct_team_assist((tool_data){.value = parallel->value - NESTED}.pointer);
    else
      sct_team_enter(parallel->pointer, index == 0);
  } else if (self.depth && !--self.depth && self.team_size) {
    sct_team_switch(SCT_FINISHED); /* a team of one has no barrier */
    sct_member.region = NULL;
  }
}

/* A worker hears of the end of the closing barrier only when the next region starts, so we must
 * know that barrier as it begins. Before OpenMP 5.1 it has no kind of its own; it then comes with
 * the address of the region or, on a worker, with none. */
static bool closes_region(int kind, const void *code) {
  if (self.depth != 1) return false;
  return kind == BARRIER_OF_PARALLEL ||
         (kind == BARRIER_IMPLICIT && (!code || code == self.opened_at));
}

static void on_wait(int kind, int endpoint, tool_data *parallel, tool_data *task,
                    const void *code) {
  (void)task; /* for a task group, LLVM passes a copy */
  if (!sct_member.region && !sct_member.assists) return;
  enum sct_team_activity next = SCT_WORKING;
  if (endpoint == SCOPE_BEGIN)
    next = closes_region(kind, code) ? SCT_FINISHED : SCT_WAITING;
  else if (sct_member.activity == SCT_FINISHED && (!parallel || kind == BARRIER_OF_PARALLEL))
    return;
  sct_team_switch(next);
}

static void on_task_schedule(tool_data *prior, int status, tool_data *next) {
  (void)status;
  if (!next) return;
  if (prior) prior->value = sct_member.activity;
  sct_team_switch((enum sct_team_activity)next->value);
}

static bool is_construct(int mutex) { return mutex >= MUTEX_CRITICAL && mutex <= MUTEX_ORDERED; }

static void on_mutex_acquire(int kind, unsigned hint, unsigned method, uint64_t id,
                             const void *code) {
  (void)hint, (void)method, (void)id, (void)code;
  if (is_construct(kind)) sct_team_switch(SCT_LOCKED_OUT);
}

static void on_mutex_acquired(int kind, uint64_t id, const void *code) {
  (void)id, (void)code;
  if (is_construct(kind)) sct_team_switch(SCT_WORKING);
}

static int initialize(lookup_function *lookup, int device, tool_data *data) {
  (void)device, (void)data;
  static const struct {
    int event;
    any_function *callback;
  } callbacks[] = {
      {ON_PARALLEL_BEGIN, (any_function *)on_parallel_begin},
      {ON_PARALLEL_END, (any_function *)on_parallel_end},
      {ON_IMPLICIT_TASK, (any_function *)on_implicit_task},
      {ON_SYNC_REGION_WAIT, (any_function *)on_wait},
      {ON_TASK_SCHEDULE, (any_function *)on_task_schedule},
      {ON_MUTEX_ACQUIRE, (any_function *)on_mutex_acquire},
      {ON_MUTEX_ACQUIRED, (any_function *)on_mutex_acquired},
  };
  int (*set)(int, any_function *) = (int (*)(int, any_function *))lookup("ompt_set_callback");
  for (size_t i = 0; i < sizeof callbacks / sizeof *callbacks; i++)
    if (!set || set(callbacks[i].event, callbacks[i].callback) != SET_ALWAYS) return 0;
  sct_ompt_active = true;
  return 1;
}

static void finalize(tool_data *data) { (void)data; }

SCT_EXPORT struct tool *ompt_start_tool(unsigned version, const char *runtime);

/* A runtime takes only one tool, so the program's own goes first. After NULL, the runtime tries
 * those in OMP_TOOL_LIBRARIES. */
struct tool *ompt_start_tool(unsigned version, const char *runtime) {
  SCT_KEEP_ERRNO;
  SCT_KEEP_DLERROR;
  static struct tool ours = {initialize, finalize, {0}};
  __typeof__(ompt_start_tool) *next = dlsym(RTLD_NEXT, "ompt_start_tool");
  struct tool *other = next ? next(version, runtime) : NULL;
  const char *libraries = getenv("OMP_TOOL_LIBRARIES");
  if (!other && !(libraries && *libraries)) return &ours;
  sct_team_note_other_tool();
  return other;
}
