#include "cli/baseline/survey.h"

#include "base/json.h"
#include "base/machine.h"
#include "formats/baseline/read.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

static const double DISTURBED_FACTOR = 2, MOST_NOISE = 0.2;

double sct_survey_noise(const struct sct_survey *survey) {
  double disturbed = 0;
  SCT_EACH (timing, survey->timings) disturbed += timing->mean > DISTURBED_FACTOR * timing->best;
  return disturbed / (double)survey->timings.count;
}

bool sct_survey_is_noisy(const struct sct_survey *survey) {
  return survey->crowded || sct_survey_noise(survey) > MOST_NOISE;
}

/* Further digits are noise. */
static double rounded(double number) {
  char text[32];
  snprintf(text, sizeof text, "%.4g", number);
  return strtod(text, NULL);
}

static void write_machine(struct sct_json *json, const struct sct_survey *survey) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING] = "", *processor = sct_processor_name();
  int length;
  MPI_Get_library_version(library, &length);
  library[strcspn(library, "\n")] = '\0';
  sct_json_string(json, "mpi_library", library);
  sct_json_string(json, "processor", processor);
  sct_json_integer(json, "cpus", sysconf(_SC_NPROCESSORS_ONLN));
  SCT_JSON_ARRAY(json, "hosts", sct_json_string, host, survey->hosts, *host);
  free(processor);
}

static void write_timing(struct sct_json *json, const struct sct_timing *timing) {
  sct_json_open(json, NULL, '{');
  sct_json_string(json, "operation", timing->operation);
  sct_json_integer(json, "ranks", timing->ranks);
  sct_json_integer(json, "nodes", timing->nodes);
  sct_json_integer(json, "bytes", timing->bytes);
  sct_json_number(json, "time", rounded(timing->best));
  sct_json_number(json, "median", rounded(timing->median));
  sct_json_close(json, '}');
}

bool sct_survey_write(FILE *out, const char *name, void *data) {
  (void)name;
  const struct sct_survey *survey = data;
  struct sct_json json = {.out = out, .lined_depth = 2};
  char date[32];
  time_t now = time(NULL);
  strftime(date, sizeof date, "%FT%TZ", gmtime(&now));
  sct_json_open(&json, NULL, '{');
  sct_json_string(&json, "format", SCT_BASELINE_FORMAT);
  sct_json_integer(&json, "version", SCT_BASELINE_VERSION);
  sct_json_string(&json, "model", sct_model);
  sct_json_string(&json, "measured", date);
  write_machine(&json, survey);
  sct_json_integer(&json, "ranks", survey->ranks);
  sct_json_integer(&json, "memory_limit", (int64_t)survey->memory);
  sct_json_number(&json, "noise", rounded(sct_survey_noise(survey)));
  sct_json_boolean(&json, "noisy", sct_survey_is_noisy(survey));
  sct_json_open(&json, "costs", '[');
  SCT_EACH (timing, survey->timings) write_timing(&json, timing);
  sct_json_close(&json, ']');
  sct_json_close(&json, '}');
  return true;
}
