#include "config.h"

#include "settings/settings.h"

#include "base/diagnostics.h"
#include "settings/spelling.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

struct word {
  const char *text;
  int value;
};

/* clang-format off */
#define ON_OR_OFF {"0", 0}, {"1", 1}, {"off", 0}, {"on", 1}, {"no", 0}, {"yes", 1}, \
                  {"false", 0}, {"true", 1}, {".false.", 0}, {".true.", 1}, \
                  {"n", 0}, {"y", 1}, {"f", 0}, {"t", 1}, {".f.", 0}, {".t.", 1}, \
                  {"disable", 0}, {"enable", 1}, {"disabled", 0}, {"enabled", 1}

static const struct word
    outputs[] = {{"stdout", SCT_OUT_STDOUT}, {"stderr", SCT_OUT_STDERR}, {"file", SCT_OUT_FILE},
                 {"summary", SCT_OUT_SUMMARY}, {"json", SCT_OUT_JSON}, {"csv", SCT_OUT_CSV},
                 {"hdf5", SCT_OUT_HDF5}, {"html", SCT_OUT_HTML}, {"cubex", SCT_OUT_CUBEX},
                 {"classic", SCT_OUT_STDOUT}, {0}},
    choices[] = {{"SCT_SELECT_ALL", -1}, {"SCT_REDUCE_ALL", -2}, {"-1", -1}, {"-2", -2}, {0}},
    mergings[] = {{"SCT_SP_MERGE_SIMPLE", 1}, {"SCT_SP_SERIAL_ONLY", 2},
                  {"SCT_SP_PARALLEL_ONLY", 4}, {"SCT_SP_SELECT_ALL", 8},
                  {"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {0}},
    callstats[] = {ON_OR_OFF, {"SCT_WITHOUT_CALLSTATS", 0}, {"SCT_WITH_CALLSTATS", 1}, {0}},
    nestings[] = {ON_OR_OFF, {"SCT_WITHOUT_NESTEDTIMERS", 0}, {"SCT_WITH_NESTEDTIMERS", 1}, {0}},
    events[] = {ON_OR_OFF, {"2", 2}, {"SCT_WITHOUT_EVENTCOUNTERS", 0},
                {"SCT_WITH_EVENTCOUNTERS", 1}, {"SCT_WITH_EVENTRATES", 2}, {0}},
    clocks[] = {{"auto", SCT_ANY_CLOCK}, {"tsc", SCT_WANT_TSC},
                {"tsc-ordered", SCT_WANT_TSC_ORDERED}, {"monotonic", SCT_WANT_MONOTONIC}, {0}},
    switches[] = {ON_OR_OFF, {0}};
/* clang-format on */

struct variable;
typedef void parser(const struct variable *variable, struct sct_substring value, void *field);
static parser parse_word, parse_id, parse_outputs, parse_text, parse_seconds, parse_count;

#define FIELD(name) offsetof(struct sct_settings, name), sizeof((struct sct_settings *)0)->name

static const struct variable {
  const char *name;
  parser *parse;
  const struct word *words;
  size_t offset, size;
} variables[] = {
    {"SCT_OUT", parse_outputs, outputs, FIELD(outputs)},
    {"SCT_FILENAME", parse_text, NULL, FIELD(filename)},
    {"SCT_PROC_CHOICE", parse_id, choices, FIELD(proc_choice)},
    {"SCT_THREAD_CHOICE", parse_id, choices, FIELD(thread_choice)},
    {"SCT_SP_MERGING", parse_word, mergings, FIELD(sp_merging)},
    {"SCT_SUMMARY_ALL", parse_word, switches, FIELD(summary_all)},
    {"SCT_BASELINE", parse_text, NULL, FIELD(baseline)},
    {"SCT_REPORT_TIMEOUT", parse_seconds, NULL, FIELD(report_timeout)},
    {"SCT_CALLSTATS", parse_word, callstats, FIELD(callstats)},
    {"SCT_NESTEDTIMERS", parse_word, nestings, FIELD(nested)},
    {"SCT_EVENTCOUNTERS", parse_word, events, FIELD(eventcounters)},
    {"SCT_EVENT_LIST", parse_text, NULL, FIELD(event_list)},
    {"SCT_EVENT_EVERY", parse_count, NULL, FIELD(event_every)},
    {"SCT_SAMPLE", parse_word, switches, FIELD(sample)},
    {"SCT_GPU", parse_word, switches, FIELD(gpu)},
    {"SCT_CLOCK", parse_word, clocks, FIELD(clock)},
    {"SCT_ENABLE", parse_word, switches, FIELD(enable)},
    {"SCT_STRICT", parse_word, switches, FIELD(strict)},
    {"SCT_IDEAL_NETWORK", parse_word, switches, FIELD(ideal_network)},
    {"SCT_NVTX", parse_word, switches, FIELD(nvtx)},
    {"SCT_SNAPSHOT_DIR", parse_text, NULL, FIELD(snapshot_dir)},
    {"SCT_SNAPSHOT_INTERVAL", parse_seconds, NULL, FIELD(snapshot_interval)},
};

/* ICON's job scripts set the first three; sct run talks to libsct-intercept through the last. */
static const char *const foreign[] = {
    "SCT_JOB_ID=", "SCT_JOB_NAME=", "SCT_SUBMIT_DATE=", "SCT_RUN_"};

const char *sct_output_name(enum sct_output output) { return outputs[output].text; }

const char *sct_setting_name(size_t index) {
  return index < SCT_LENGTH(variables) ? variables[index].name : NULL;
}

static int shown(struct sct_substring text) { return text.length < 80 ? (int)text.length : 80; }

static const struct word *nearest(const struct word *words, struct sct_substring value,
                                  bool *exact) {
  const struct word *best = words;
  int fewest = INT_MAX;
  for (; words->text; words++) {
    int edits = sct_word_distance(value, words->text);
    if (edits >= fewest) continue;
    fewest = edits;
    best = words;
  }
  *exact = fewest == 0;
  return best;
}

static void parse_word(const struct variable *variable, struct sct_substring value, void *field) {
  bool exact;
  const struct word *word = nearest(variable->words, value, &exact);
  if (exact)
    *(int *)field = word->value;
  else if (sct_word_distance(value, word->text) >= (int)value.length) /* no letter in common */
    sct_misuse("%s=%.*s is not understood, so the default is used; choose a value such as %s or %s",
               variable->name, shown(value), value.at, variable->words[0].text,
               variable->words[1].text);
  else
    sct_misuse("%s=%.*s is not understood, so the default is used; did you mean %s?",
               variable->name, shown(value), value.at, word->text);
}

int sct_setting_now(const char *name) {
  const char *value = getenv(name);
  for (size_t i = 0; value && i < SCT_LENGTH(variables); i++) {
    if (strcmp(variables[i].name, name) != 0) continue;
    bool exact;
    const struct word *word =
        nearest(variables[i].words, sct_unquoted(sct_as_substring(value)), &exact);
    if (exact) return word->value;
  }
  return SCT_UNSET;
}

static void parse_count(const struct variable *variable, struct sct_substring value, void *field) {
  bool digits = value.length <= 9 && strspn(value.at, "0123456789") >= value.length;
  int count = digits ? (int)strtol(value.at, NULL, 10) : 0;
  if (count > 0)
    *(int *)field = count;
  else
    sct_misuse("%s=%.*s is not understood, so the default is used; give a whole number from 1 up",
               variable->name, shown(value), value.at);
}

static void parse_id(const struct variable *variable, struct sct_substring value, void *field) {
  if (value.length <= 9 && strspn(value.at, "0123456789") >= value.length)
    *(int *)field = (int)strtol(value.at, NULL, 10);
  else
    parse_word(variable, value, field);
}

static void parse_outputs(const struct variable *variable, struct sct_substring value,
                          void *field) {
  for (const char *at = value.at, *end = at + value.length; at < end; at++) {
    size_t length = strcspn(at, ",;:+ \t");
    struct sct_substring item = sct_unquoted((struct sct_substring){at, length});
    at += length;
    if (!item.length) continue;
    bool exact;
    const struct word *word = nearest(variable->words, item, &exact);
    *(int *)field |= 1 << (exact ? word->value : SCT_OUT_FILE);
    if (!exact)
      sct_misuse("SCT_OUT names no writer '%.*s', so the text report goes to a file; did you mean "
                 "%s?",
                 shown(item), item.at, word->text);
  }
}

static void parse_text(const struct variable *variable, struct sct_substring value, void *field) {
  if (value.length < variable->size)
    snprintf(field, variable->size, "%.*s", (int)value.length, value.at);
  else
    sct_misuse("%s is longer than %zu bytes, so it is ignored", variable->name, variable->size - 1);
}

static void parse_seconds(const struct variable *variable, struct sct_substring value,
                          void *field) {
  double seconds = sct_parse_duration(value);
  if (seconds >= 0.001 && seconds <= 1e7)
    *(double *)field = seconds;
  else
    sct_misuse("%s=%.*s is not a number of seconds from 0.001 to 10000000, such as 60, 0.5 or "
               "'2 min', so the default is used",
               variable->name, shown(value), value.at);
}

static void read_entry(struct sct_settings *settings, const char *entry) {
  for (size_t i = 0; i < SCT_LENGTH(foreign); i++)
    if (strncmp(entry, foreign[i], strlen(foreign[i])) == 0) return;
  struct sct_substring name = {entry, strcspn(entry, "=")};
  struct sct_substring value =
      sct_unquoted(sct_as_substring(entry + name.length + !!entry[name.length]));
  if (!value.length) return;
  struct word names[SCT_LENGTH(variables) + 1] = {{0}};
  for (size_t i = 0; i < SCT_LENGTH(variables); i++)
    names[i] = (struct word){variables[i].name, (int)i};
  bool exact;
  const struct variable *variable = &variables[nearest(names, name, &exact)->value];
  if (exact)
    variable->parse(variable, value, (char *)settings + variable->offset);
  else
    sct_misuse("the variable %.*s is unknown, so it is ignored; did you mean %s?", shown(name),
               name.at, variable->name);
}

void sct_settings_read(struct sct_settings *settings, char *const *environment) {
  *settings = (struct sct_settings){.proc_choice = -1,
                                    .thread_choice = -1,
                                    .sp_merging = 8,
                                    .eventcounters = SCT_UNSET,
                                    .event_every = 1,
                                    .sample = SCT_UNSET,
                                    .gpu = SCT_UNSET,
                                    .ideal_network = SCT_UNSET,
                                    .clock = SCT_ANY_CLOCK,
                                    .enable = true,
                                    .strict = SCT_STRICT_BY_DEFAULT,
                                    .report_timeout = 600,
                                    .snapshot_interval = 60};
  /* SCT_STRICT comes first, as it decides what a wrong value of the others does. */
  for (int pass = 0; pass < 2; pass++) {
    for (char *const *entry = environment; entry && *entry; entry++)
      if (strncasecmp(*entry, "SCT_", 4) == 0 && pass == !!strncasecmp(*entry, "SCT_STRICT=", 11))
        read_entry(settings, *entry);
    sct_diagnostics_set_strict(settings->strict);
  }
  if (!settings->outputs)
    settings->outputs = 1 << (*settings->filename ? SCT_OUT_FILE : SCT_OUT_STDOUT);
}
