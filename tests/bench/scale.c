/* One rank of a simulated job with 300 timers, whose times are exact. The root prints what its
 * report cost. The linker wraps the clock, the allocator and the receives of libsct. */
#include "core/capture/parts.h"
#include "core/runtimes/call_log.h"
#include "hooks/hooks.h"
#include "sources/resources.h"

#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <sct.h>
#include <stdint.h>

enum { TIMERS = 300, COMMON = 280, RANKS_PER_NODE = 64, NS_PER_MS = 1000000 };

static int rank;
static uint64_t now_ns = 1;
static long held, most_held, received_bytes, senders;

uint64_t __wrap_sct_monotonic_ns(void) { return now_ns; }

/* The simulator's own waiting for a core is not that of its ranks. */
struct sct_core_times __wrap_sct_core_times(void (*take_cpu)(int cpu, void *data), void *data) {
  return (struct sct_core_times){.ran = (int64_t)now_ns};
}

int __wrap_gethostname(char *name, size_t size) {
  return snprintf(name, size, "node%05d", rank / RANKS_PER_NODE) < 0;
}

/* All ranks share one process, and would take the keys that HDF5 needs. */
int __wrap_pthread_key_create(pthread_key_t *key, void (*at_exit)(void *)) { return EAGAIN; }

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);
char *__real_strdup(const char *text);
int __real_vasprintf(char **text, const char *format, va_list arguments);
__typeof__(PMPI_Recv) __real_PMPI_Recv;

static void *booked(void *memory) {
  held += (long)malloc_usable_size(memory);
  if (held > most_held) most_held = held;
  return memory;
}

void *__wrap_malloc(size_t size) { return booked(__real_malloc(size)); }
void *__wrap_calloc(size_t count, size_t size) { return booked(__real_calloc(count, size)); }
char *__wrap_strdup(const char *text) { return booked(__real_strdup(text)); }

int __wrap_vasprintf(char **text, const char *format, va_list arguments) {
  int length = __real_vasprintf(text, format, arguments);
  if (length >= 0) booked(*text);
  return length;
}

void *__wrap_realloc(void *memory, size_t size) {
  held -= (long)malloc_usable_size(memory);
  return booked(__real_realloc(memory, size));
}

void __wrap_free(void *memory) {
  held -= (long)malloc_usable_size(memory);
  __real_free(memory);
}

/* Each transfer starts with its length. */
int __wrap_PMPI_Recv(void *to, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
                     MPI_Status *status) {
  senders += type == MPI_UINT64_T;
  MPI_Status own;
  if (status == MPI_STATUS_IGNORE) status = &own;
  int error = __real_PMPI_Recv(to, count, type, from, tag, comm, status);
  PMPI_Get_count(status, MPI_BYTE, &count);
  received_bytes += count;
  return error;
}

/* A chain of calls that all ranks have, with leaves that differ from rank to rank. */
void __wrap_sct_take_stacks(struct sct_capture_state *capture) {
  enum { CHAIN = 20, LEAVES = 100 };
  if (!getenv("STACKS")) return;
  struct sct_stacks_row *row = SCT_PUSH(capture->process->stacks);
  row->path = sct_profile_find_path(capture->profile, 0, -1, "timer_279");
  for (int i = 0; i < CHAIN + LEAVES; i++) {
    char name[32];
    snprintf(name, sizeof name, "function_%d", i < CHAIN ? i : (i * 4099 + rank) % 20000 + CHAIN);
    *SCT_PUSH(row->frames) = (struct sct_frame){.parent = (i < CHAIN ? i : CHAIN) - 1,
                                                .code.name = sct_intern(capture->profile, name),
                                                .samples = i < CHAIN ? LEAVES : 1,
                                                .computing = i < CHAIN ? LEAVES * 1e-3 : 1e-3};
  }
}

/* In each step rank 1 works longer, and all then hear from their left neighbour and reduce. */
static void log_steps(int ranks) {
  enum { STEPS = 20, CHANNEL = 1 };
  static const struct sct_operation_type type = {"MPI_Allreduce", "all2all", "mpi", SCT_STATE_MPI};
  static struct sct_comm_tree tree;
  const struct sct_call_hooks *calls = &sct_hooks()->calls;
  tree = sct_tree_at(rank, ranks);
  struct sct_shared_log *log = sct_call_log_begin(ranks, 1 << 20);
  log->partners[(rank + 1) % ranks].messages = STEPS;
  for (int step = 0; step < STEPS; step++) {
    {
      SCT_SCOPE("uneven");
      now_ns += (uint64_t)NS_PER_MS * (rank == 1 ? 100 : 10);
    }
    enum sct_thread_state previous = calls->enter(SCT_STATE_MPI);
    now_ns += (uint64_t)NS_PER_MS * (rank == 1 ? 1 : 91);
    struct sct_log_entry entries[] = {
        {SCT_LOGGED_SEND, 0, (rank + 1) % ranks, .message = {0, CHANNEL, step + 1}},
        {SCT_LOGGED_RECEIVE, 0, (rank + ranks - 1) % ranks, .message = {0, CHANNEL, step + 1}},
        {SCT_LOGGED_COLLECTIVE, SCT_AWAITS_ALL, step, .collective = {0, 1, &tree}}};
    for (size_t i = 0; i < SCT_LENGTH(entries); i++) sct_log_add(log, entries[i]);
    calls->leave_call(previous, &type, 8, ranks, NULL);
  }
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  sct_init(TIMERS, "model", MPI_COMM_WORLD);
  if (getenv("REPLAY")) {
    int ranks;
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    sct_hooks()->program.begin(false, true);
    log_steps(ranks);
  }
  /* Each rank creates them in another order. bench_scale.py has the same formulas. */
  for (int turn = 0; turn < TIMERS && !getenv("REPLAY"); turn++) {
    int i = (turn + rank) % TIMERS;
    if (i >= COMMON && rank % 256 != i - COMMON) continue;
    char name[16];
    snprintf(name, sizeof name, "timer_%03d", i);
    SCT_SCOPE(name);
    now_ns += (uint64_t)NS_PER_MS * (1 + i + rank % 7);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  long before = most_held = held;
  double start = MPI_Wtime();
  sct_report(SCT_GETENV, SCT_GETENV, SCT_GETENV);
  if (rank == 0)
    printf("senders %ld\nbytes %ld\nmemory %ld\nseconds %g\n", senders, received_bytes,
           most_held - before, MPI_Wtime() - start);
  return MPI_Finalize();
}
