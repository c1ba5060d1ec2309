#include "formats/baseline/read.h"

#include "base/file.h"
#include "base/json_scanner.h"
#include "base/text.h"
#include "profile/profile.h"

#include <errno.h>
#include <math.h>
#include <string.h>

static void read_text(struct sct_scanner *scanner, char **text) {
  const char *found = sct_scan_string(scanner);
  char *repaired = sct_text_repair(found);
  free(*text);
  *text = repaired ? repaired : sct_copy(found);
}

static double read_number(struct sct_scanner *scanner, const char *key, double least, double most) {
  double number = sct_scan_number(scanner);
  if (number >= least && number <= most) return number;
  sct_scan_fail(scanner, "\"%s\" is %g, and not from %.10g to %.10g", key, number, least, most);
  return least;
}

static int read_count(struct sct_scanner *scanner, const char *key, int least) {
  double number = read_number(scanner, key, least, SCT_MAX_RANKS);
  if (number != floor(number)) sct_scan_fail(scanner, "\"%s\" is not a whole number", key);
  return (int)number;
}

static void read_cost(struct sct_scanner *scanner, struct sct_cost *cost) {
  *cost = (struct sct_cost){.nodes = 1, .bytes = NAN, .time = NAN};
  for (sct_scan_open(scanner, '{'); sct_scan_member(scanner);) {
    if (sct_scan_is(scanner, "operation"))
      read_text(scanner, &cost->operation);
    else if (sct_scan_is(scanner, "ranks"))
      cost->ranks = read_count(scanner, "ranks", 2);
    else if (sct_scan_is(scanner, "nodes"))
      cost->nodes = read_count(scanner, "nodes", 1);
    else if (sct_scan_is(scanner, "bytes"))
      cost->bytes = read_number(scanner, "bytes", 0, 1e15);
    else if (sct_scan_is(scanner, "time"))
      cost->time = read_number(scanner, "time", 0, 1e6);
    else
      sct_scan_skip(scanner);
  }
  const char *missing = !cost->operation     ? "operation"
                        : !cost->ranks       ? "ranks"
                        : isnan(cost->bytes) ? "bytes"
                        : isnan(cost->time)  ? "time"
                                             : NULL;
  if (missing) sct_scan_fail(scanner, "this cost has no \"%s\"", missing);
}

static void read_member(struct sct_scanner *scanner, struct sct_baseline *baseline) {
  if (sct_scan_word(scanner, "null")) return;
  if (sct_scan_is(scanner, "processor")) {
    read_text(scanner, &baseline->processor);
  } else if (sct_scan_is(scanner, "mpi_library")) {
    read_text(scanner, &baseline->mpi_library);
  } else if (sct_scan_is(scanner, "cpus")) {
    baseline->cpus = read_count(scanner, "cpus", 1);
  } else if (sct_scan_is(scanner, "noisy")) {
    baseline->noisy = sct_scan_word(scanner, "true");
    if (!baseline->noisy && !sct_scan_word(scanner, "false"))
      sct_scan_fail(scanner, "expected true or false");
  } else if (sct_scan_is(scanner, "hosts")) {
    for (sct_scan_open(scanner, '['); sct_scan_element(scanner);)
      read_text(scanner, SCT_PUSH(baseline->hosts));
  } else if (sct_scan_is(scanner, "costs")) {
    for (sct_scan_open(scanner, '['); sct_scan_element(scanner);)
      read_cost(scanner, SCT_PUSH(baseline->costs));
  } else {
    sct_scan_skip(scanner);
  }
}

/* A pass of its own, because these members may come last, after others that we cannot read. */
static char *check_format(const char *text, size_t size) {
  struct sct_scanner scanner = sct_scanner_of(text, size);
  bool ours = false;
  int version = 0;
  for (sct_scan_open(&scanner, '{'); sct_scan_member(&scanner);) {
    if (sct_scan_is(&scanner, "format"))
      ours = strcmp(sct_scan_string(&scanner), SCT_BASELINE_FORMAT) == 0;
    else if (sct_scan_is(&scanner, "version"))
      version = read_count(&scanner, "version", 1);
    else
      sct_scan_skip(&scanner);
  }
  char *error = sct_scan_finish(&scanner);
  if (error) return error;
  if (!ours)
    return sct_copy("not a baseline: its \"format\" is not \"" SCT_BASELINE_FORMAT
                    "\"; 'sct baseline' makes one");
  if (!version) return sct_copy("the baseline has no \"version\"");
  if (version > SCT_BASELINE_VERSION)
    return sct_format("the baseline has version %d, and this sct reads up to version %d", version,
                      SCT_BASELINE_VERSION);
  return NULL;
}

static char *read_members(struct sct_baseline *baseline, const char *text, size_t size) {
  struct sct_scanner scanner = sct_scanner_of(text, size);
  for (sct_scan_open(&scanner, '{'); sct_scan_member(&scanner);) read_member(&scanner, baseline);
  return sct_scan_finish(&scanner);
}

static char *sort_costs(struct sct_baseline *baseline) {
  if (!baseline->costs.count) return sct_copy("the baseline has no \"costs\"");
  SCT_SORT(baseline->costs, sct_cost_order);
  SCT_EACH (cost, baseline->costs)
    if (cost > baseline->costs.at && sct_cost_order(cost - 1, cost) == 0)
      return sct_format("there are two costs for %.80s with %.0f bytes on %d ranks; keep one",
                        cost->operation, cost->bytes, cost->ranks);
  return NULL;
}

static char *too_large(void) {
  return sct_format("a baseline has at most %d MiB", SCT_MAX_BASELINE_BYTES >> 20);
}

struct sct_baseline *sct_baseline_parse(const char *text, size_t size, char **error) {
  struct sct_baseline *baseline = sct_alloc(1, sizeof *baseline);
  locale_t previous = sct_use_plain_locale();
  *error = size > SCT_MAX_BASELINE_BYTES ? too_large() : check_format(text, size);
  if (!*error) *error = read_members(baseline, text, size);
  if (!*error) *error = sort_costs(baseline);
  uselocale(previous);
  if (!*error) return baseline;
  sct_baseline_free(baseline);
  return NULL;
}

struct sct_baseline *sct_baseline_read(const char *path, char **error) {
  size_t size;
  char *text = sct_file_read(path, SCT_MAX_BASELINE_BYTES, &size), *cause = NULL;
  if (!text) cause = errno == EFBIG ? too_large() : sct_copy(strerror(errno));
  struct sct_baseline *baseline = text ? sct_baseline_parse(text, size, &cause) : NULL;
  *error = cause ? sct_format("%s: %s", path, cause) : NULL;
  free(cause);
  free(text);
  return baseline;
}
