/* libFuzzer's entry to the parser that FUZZ_PARSER names. What is accepted goes through every
 * writer, since they trust what the readers have checked. */
#include "formats/baseline/read.h"
#include "formats/table.h"
#include "settings/settings.h"
#include "sources/events/events.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>

static void write_and_free(struct sct_stored *stored, char *error) {
  static FILE *nowhere;
  if (!nowhere) nowhere = fopen("/dev/null", "w");
  struct sct_view view = sct_stored_view(stored);
  /* Output rightly grows with the ranks and threads that a file states. */
  bool small = (double)stored->profile.run.ranks * stored->profile.run.threads < 1000;
  for (const struct sct_writer *writer = sct_writers; writer->name && !error && small; writer++)
    if (strcmp(writer->name, "hdf5") != 0) sct_write_to_stream(writer, &view, nowhere);
  sct_stored_free(stored);
  free(error);
}

static void fuzz_json(const char *bytes, size_t size) {
  struct sct_stored stored = {.profile = sct_profile_empty()};
  write_and_free(&stored, sct_read_json(&stored, bytes, size));
}

/* With a right checksum in place of its own, or hardly any input would reach the packed profile. */
static void fuzz_snapshot(const char *bytes, size_t size) {
  uint64_t sum = 0xcbf29ce484222325U;
  size -= size < sizeof sum ? size : sizeof sum;
  for (size_t i = 0; i < size; i++) sum = (sum ^ (unsigned char)bytes[i]) * 0x100000001b3U;
  FILE *file = fopen("job.0.snapshot", "w");
  if (!file) abort();
  fwrite(bytes, 1, size, file);
  fwrite(&(uint64_t){htole64(sum)}, sizeof sum, 1, file);
  fclose(file);
  struct sct_stored stored = {.profile = sct_profile_empty()};
  write_and_free(&stored, sct_read_snapshots(&stored, ".", NULL, NULL));
}

/* The input is the value of every variable, and also a variable's name. */
static void fuzz_settings(const char *bytes, size_t size) {
  char *environment[64] = {sct_format("SCT_%.*s=1", (int)size, bytes)};
  for (size_t i = 0; sct_setting_name(i); i++)
    environment[i + 1] = sct_format("%s=%.*s", sct_setting_name(i), (int)size, bytes);
  static struct sct_settings settings;
  sct_settings_read(&settings, environment);
  if (!settings.outputs || !(settings.snapshot_interval > 0)) abort();
  for (char *rest = settings.event_list; sct_next_event_name(&rest);) continue;
  for (char **entry = environment; *entry; entry++) free(*entry);
}

static void fuzz_baseline(const char *bytes, size_t size) {
  char *error = NULL;
  sct_baseline_free(sct_baseline_parse(bytes, size, &error));
  free(error);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static const struct {
    const char *name;
    void (*fuzz)(const char *bytes, size_t size);
  } parsers[] = {{"settings", fuzz_settings},
                 {"snapshot", fuzz_snapshot},
                 {"json", fuzz_json},
                 {"baseline", fuzz_baseline}};
  const char *wanted = getenv("FUZZ_PARSER");
  for (size_t i = 0; wanted && i < SCT_LENGTH(parsers); i++) {
    if (strcmp(parsers[i].name, wanted) != 0) continue;
    parsers[i].fuzz(bytes, size);
    return 0;
  }
  abort();
}
