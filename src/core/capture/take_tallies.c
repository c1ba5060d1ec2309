#include "core/capture/parts.h"

#include "base/diagnostics.h"
#include "core/runtimes/observations.h"
#include "core/sampling/sampling.h"
#include "profile/pop_inputs.h"

#include <math.h>
#include <string.h>

static double seconds_of(const struct sct_capture_state *capture, const struct sct_tally *tally,
                         int sum) {
  return sct_tally_sum(tally, sum) * capture->tick;
}

static struct sct_detail detail_of(const struct sct_tally *tally, enum sct_detail_kind kind) {
  return (struct sct_detail){
      .kind = kind, .rest = !tally->key.place, .calls = (uint64_t)sct_tally_sum(tally, SCT_COUNT)};
}

/* The detail took `seconds` on this rank. Several of one place add up. */
static void add_detail(struct sct_capture_state *capture, int path, struct sct_detail detail,
                       double seconds) {
  if (path == SCT_NO_PATH) return;
  detail.time = sct_ranking_of(seconds, capture->process->rank);
  *SCT_PUSH(capture->process->details) = (struct sct_detail_row){path, detail};
}

/* In a worker row, since SCT 1.0's rows show only what their own thread has counted. */
static void take_count(struct sct_capture_state *capture, const struct sct_thread *thread,
                       const struct sct_slot *slot, struct sct_value value) {
  int path = !slot                                  ? capture->program
             : sct_capture_is_wanted(capture, slot) ? sct_capture_path_of(capture, slot)
                                                    : SCT_NO_PATH;
  if (path == SCT_NO_PATH) return;
  int number = sct_capture_reported_thread(
      capture, thread->thread_number > 0 ? thread->thread_number : thread->plain_number);
  if (number >= capture->process->threads) capture->process->threads = number + 1;
  struct sct_row *row = SCT_PUSH(capture->process->worker_rows);
  *row = (struct sct_row){.path = path, .timer = -1, .thread = number, .min = NAN, .max = NAN};
  sct_capture_add_value(capture, row, value);
}

static void take_booking(struct sct_capture_state *capture, const struct sct_thread *thread,
                         const struct sct_tally *tally) {
  struct sct_value value = sct_value_of(tally->key.variant, sct_tally_sum(tally, SCT_AMOUNT));
  if (sct_registry_metric(value.metric)->origin == SCT_FROM_PROGRAM)
    take_count(capture, thread, tally->key.slot, value);
  else if (value.metric != SCT_UNLISTED_TIME || capture->request->nested)
    sct_capture_book(capture, tally->key.slot, value);
}

static void take_operation(struct sct_capture_state *capture, int path,
                           const struct sct_tally *tally) {
  struct sct_detail site = detail_of(tally, SCT_CALL_SITE);
  site.operation = sct_intern(capture->profile, tally->key.type->name);
  site.bytes = sct_tally_sum(tally, SCT_BYTES);
  /* A return address may belong to the next line. */
  if (!site.rest) site.code = sct_capture_code(capture, tally, (uintptr_t)tally->key.place - 1);
  struct sct_operation_row row = {.path = path,
                                  .name = site.operation,
                                  .role = sct_intern(capture->profile, tally->key.type->role),
                                  .runtime = sct_intern(capture->profile, tally->key.type->runtime),
                                  .bin = {tally->key.variant % SCT_CLASS_STEP,
                                          tally->key.variant / SCT_CLASS_STEP, site.calls,
                                          site.bytes, seconds_of(capture, tally, SCT_AMOUNT)}};
  *SCT_PUSH(capture->process->operations) = row;
  add_detail(capture, path, site, row.bin.time);
}

static void take_kernel(struct sct_capture_state *capture, int path,
                        const struct sct_tally *tally) {
  struct sct_detail kernel = detail_of(tally, SCT_KERNEL);
  kernel.code.name = sct_intern(capture->profile, tally->key.place);
  add_detail(capture, path, kernel, 1e-9 * sct_tally_sum(tally, SCT_AMOUNT));
}

static void take_gpu_sums(struct sct_capture_state *capture, const struct sct_tally *tally) {
  for (int metric = SCT_GPU_TIME; metric < SCT_GPU_IDLE; metric++) {
    double amount =
        sct_tally_sum(tally, metric - SCT_GPU_TIME) / (metric == SCT_GPU_COPY_BYTES ? 1 : 1e9);
    if (amount > 0) sct_capture_book(capture, tally->key.slot, sct_value_of(metric, amount));
  }
}

/* Regions and samples are made of several tallies each, which sorting brings together. */
struct piece {
  int path, thread;
  const struct sct_tally *tally;
  struct sct_loaded_object *unloaded;
  uintptr_t address; /* of the code that was sampled, or of the region's own tally */
};
typedef SCT_ARRAY(struct piece) piece_list;

static int order_pieces(const void *left, const void *right) {
  const struct piece *a = left, *b = right;
  int order = SCT_ORDER(a->path, b->path);
  if (!order) order = SCT_ORDER((uintptr_t)a->unloaded, (uintptr_t)b->unloaded);
  if (!order) order = SCT_ORDER(a->address, b->address);
  return order ? order : SCT_ORDER(a->thread, b->thread);
}

/* From the work of a region's threads. */
static struct sct_pop_inputs inputs_of(const struct sct_capture_state *capture,
                                       const struct sct_tally *region, const struct piece *first,
                                       const struct piece *end) {
  double elapsed = seconds_of(capture, region, SCT_AMOUNT),
         thread_time = seconds_of(capture, region, SCT_AMOUNT_OF_TEAM);
  int team = SCT_LOAD(region->largest_team),
      cpus = sct_cpus_of_teams(capture->process, team, elapsed, thread_time);
  if (cpus > team) cpus = team;
  if (!cpus) return (struct sct_pop_inputs){0};
  double work_sum = 0, work_max = 0, gpu_wait = 0, overhead = 0,
         mpi = seconds_of(capture, region, SCT_MPI_AT_JOIN);
  for (const struct piece *work = first; work < end; work++) {
    if (work->tally == region || work->thread >= cpus) continue;
    double own_wait = seconds_of(capture, work->tally, SCT_WORK_GPU_WAIT),
           own_work = seconds_of(capture, work->tally, SCT_WORK_USEFUL) + own_wait;
    gpu_wait += own_wait;
    work_sum += own_work;
    work_max = fmax(work_max, own_work);
    mpi += seconds_of(capture, work->tally, SCT_WORK_MPI);
    overhead += seconds_of(capture, work->tally, SCT_WORK_OVERHEAD);
  }
  double outside = fmax(0, cpus * elapsed - mpi);
  return (struct sct_pop_inputs){.cpus = cpus,
                                 .busiest_rank = capture->process->rank,
                                 .elapsed = elapsed,
                                 .useful_sum = fmax(0, fmin(work_sum, outside) - gpu_wait),
                                 .gpu_wait = gpu_wait,
                                 .useful_max = fmin(work_max, elapsed),
                                 .ideal = NAN,
                                 .instructions = NAN,
                                 .cycles = NAN,
                                 .outside_sum = outside,
                                 .outside_max = outside / cpus,
                                 /* The threads that its smaller teams left out. */
                                 .idle = fmax(0, cpus * elapsed - thread_time),
                                 .overhead = overhead};
}

/* Returns the first piece after those of the region. */
static const struct piece *take_region(struct sct_capture_state *capture, const struct piece *first,
                                       const struct piece *end) {
  const struct piece *after = first;
  while (after < end && after->address == first->address) after++;
  const struct sct_tally *tally =
      first->tally->key.parent ? first->tally->key.parent : first->tally;
  struct sct_detail region = detail_of(tally, SCT_OPENMP_REGION);
  if (!region.calls) return after;
  if (!region.rest) {
    region.code = sct_capture_code(capture, tally, (uintptr_t)tally->key.place);
    if (!sct_observations.misses_waits) region.pop_inputs = inputs_of(capture, tally, first, after);
  }
  add_detail(capture, first->path, region, seconds_of(capture, tally, SCT_AMOUNT));
  return after;
}

/* The addresses of one function follow each other. Returns the first piece after them. */
static const struct piece *take_function(struct sct_capture_state *capture,
                                         const struct piece *first, const struct piece *end) {
  struct sct_detail function = {.kind = SCT_FUNCTION,
                                .rest = !first->address,
                                .code = sct_capture_function(capture, first->tally)};
  double periods = 0, at_address = 0, hottest = 0;
  const struct piece *hit = first;
  for (; hit < end; hit++) {
    struct sct_code code = sct_capture_function(capture, hit->tally);
    if (hit->path != first->path || function.rest != !hit->address ||
        code.object != function.code.object || code.offset != function.code.offset)
      break;
    double own = sct_tally_sum(hit->tally, SCT_AMOUNT);
    function.calls += (uint64_t)sct_tally_sum(hit->tally, SCT_COUNT);
    periods += own;
    at_address = hit > first && hit[-1].address == hit->address ? at_address + own : own;
    if (at_address <= hottest) continue;
    hottest = at_address;
    function.code.hot_offset = code.hot_offset;
  }
  add_detail(capture, first->path, function, periods * SCT_SAMPLING_PERIOD);
  if (!function.code.object) return hit;
  struct sct_detail library = {.kind = SCT_LIBRARY, .calls = function.calls};
  library.code.object = function.code.object;
  library.code.name = sct_intern(capture->profile, basename(function.code.object));
  add_detail(capture, first->path, library, periods * SCT_SAMPLING_PERIOD);
  return hit;
}

/* A rank cannot tell where the functions of code without unwind tables begin. So it keeps their
 * addresses as far apart as the list of details has room for, and naming joins them. */
static uintptr_t finest_grain(struct sct_capture_state *capture, const piece_list *samples) {
  enum { MOST_GRAINS = SCT_MOST_DETAILS * 2 / 3 };
  for (uintptr_t grain = 1;; grain *= 2) {
    struct sct_map grains = {0};
    SCT_EACH (sample, *samples) {
      if (sample->tally->key.variant >= 0 || grains.count > MOST_GRAINS) continue;
      struct sct_code code = sct_capture_code(capture, sample->tally, sample->address);
      sct_map_put(&grains, (uintptr_t)code.object, code.offset / grain, 0);
    }
    bool fits = grains.count <= MOST_GRAINS || grain > UINT32_MAX;
    sct_map_free(&grains);
    if (fits) return grain;
  }
}

static void take_joined(struct sct_capture_state *capture, piece_list pieces,
                        __typeof__(take_function) *take) {
  SCT_SORT(pieces, order_pieces);
  for (size_t at = 0; at < pieces.count;)
    at = (size_t)(take(capture, &pieces.at[at], pieces.at + pieces.count) - pieces.at);
  free(pieces.at);
}

void sct_take_tallies(struct sct_capture_state *capture) {
  piece_list samples = {0}, regions = {0};
  SCT_EACH_TALLY (tally, store) {
    enum sct_tally_kind kind = tally->key.kind;
    const struct sct_tally *whole = tally->key.parent ? tally->key.parent : tally;
    if (kind == SCT_FRAME_TALLY) continue;
    if (kind == SCT_GPU_TALLY) take_gpu_sums(capture, tally);
    if (kind == SCT_GPU_TALLY || kind == SCT_GPU_IDLE_TALLY || !sct_tally_sum(whole, SCT_COUNT))
      continue;
    if (kind == SCT_BOOKING_TALLY) {
      take_booking(capture, store->thread, tally);
      continue;
    }
    int path = sct_capture_path_around(capture, tally->key.slot);
    if (path == SCT_NO_PATH) continue;
    if (kind == SCT_OPERATION_TALLY)
      take_operation(capture, path, tally);
    else if (kind == SCT_KERNEL_TALLY)
      take_kernel(capture, path, tally);
    else if (kind == SCT_SAMPLE_TALLY)
      *SCT_PUSH(samples) =
          (struct piece){path, 0, tally, tally->unloaded, (uintptr_t)tally->key.place};
    else
      *SCT_PUSH(regions) =
          (struct piece){path, store->thread->thread_number, tally, NULL, (uintptr_t)whole};
  }
  capture->grain = finest_grain(capture, &samples);
  take_joined(capture, samples, take_function);
  take_joined(capture, regions, take_region);
  if (sct_tallies_are_incomplete)
    sct_warn("memory ran out, so some MPI calls, OpenMP regions or GPU kernels are not listed");
}

static void take_note(const char *text, void *profile) { sct_profile_note(profile, text); }

void sct_take_sampling(struct sct_capture_state *capture) {
  sct_sampling_notes(take_note, capture->profile);
  if (!sct_sampling_was_on()) return;
  capture->profile->run.sampling_interval = SCT_SAMPLING_PERIOD;
  double seconds = sct_unsampled_seconds();
  struct sct_detail row = {.kind = SCT_FUNCTION,
                           .code.name = sct_intern(capture->profile, SCT_NOT_SAMPLED),
                           .calls = (uint64_t)lround(seconds / SCT_SAMPLING_PERIOD)};
  if (seconds > 0) add_detail(capture, capture->program, row, seconds);
}
