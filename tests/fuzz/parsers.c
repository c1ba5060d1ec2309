/* libFuzzer's entry to the parser that FUZZ_PARSER names. What is accepted goes through every
 * writer, since they trust what the readers have checked. */
#include "formats/baseline/read.h"
#include "formats/table.h"
#include "settings/settings.h"
#include "sources/events/events.h"
#include "sources/unwind/walk.h"

#include <endian.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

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

/* The input is an object's tables and the stack too, with a hole after it. Unless its length is
 * odd, right headers come first, or hardly any input would reach the instructions. */
static void fuzz_unwind(const char *bytes, size_t size) {
  enum { ROOM = 1 << 16, CODE = 0x100000, CODE_BYTES = 256 };
  static char *area;
  static struct sct_unwinder unwinder;
  if (!area) {
    area = mmap(NULL, (size_t)2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    mprotect(area, ROOM, PROT_READ | PROT_WRITE);
  }
  /* The index; a common entry without instructions; and the start of a function's entry. */
  const uint32_t headers[] = {
      0x3b031b01,          0,  1,         CODE,      40, 16, 0, 0x00527a01, 0x01107801, 0x1b,
      (uint32_t)size + 13, 24, CODE - 48, CODE_BYTES};
  size_t before = size % 2 ? 0 : sizeof headers + 1;
  if (size > ROOM / 2) return;
  char *table = area + ROOM - (before + size + 7) / 8 * 8;
  memset(table, 0, (size_t)(area + ROOM - table));
  if (before) memcpy(table, headers, sizeof headers);
  memcpy(table + before, bytes, size);
  uintptr_t start = (uintptr_t)table + CODE;
  struct sct_code_range object = {start, start + CODE_BYTES, (uintptr_t)table};
  for (uintptr_t address = start; address < object.end; address += CODE_BYTES / 4 + 1) {
    struct sct_rule rule = sct_rule_at(object, address);
    if (address < rule.low || address >= rule.high || rule.low < start || rule.high > object.end)
      abort();
  }
  memset(&unwinder, 0, sizeof unwinder);
  unwinder.objects[0] = object;
  struct sct_registers registers = {start + size % CODE_BYTES, true, UINT32_MAX, {0}};
  for (int i = 0; i < SCT_REGISTERS; i++) registers.at[i] = i % 2 ? (uintptr_t)table : start + i;
  static struct sct_call_stack stack;
  stack.count = 0;
  sct_walk_stack(&unwinder, &(struct sct_stack_bounds){0}, &registers, 0, &stack);
}

int LLVMFuzzerTestOneInput(const char *bytes, size_t size);

int LLVMFuzzerTestOneInput(const char *bytes, size_t size) {
  static const struct {
    const char *name;
    void (*fuzz)(const char *bytes, size_t size);
  } parsers[] = {{"settings", fuzz_settings},
                 {"snapshot", fuzz_snapshot},
                 {"json", fuzz_json},
                 {"baseline", fuzz_baseline},
                 {"unwind", fuzz_unwind}};
  const char *wanted = getenv("FUZZ_PARSER");
  for (size_t i = 0; wanted && i < SCT_LENGTH(parsers); i++) {
    if (strcmp(parsers[i].name, wanted) != 0) continue;
    parsers[i].fuzz(bytes, size);
    return 0;
  }
  abort();
}
