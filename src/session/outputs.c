#include "session/outputs.h"

#include "base/diagnostics.h"
#include "base/file.h"
#include "base/text.h"
#include "formats/baseline/read.h"

#include <errno.h>
#include <string.h>

struct delivery {
  struct sct_view view;
  struct sct_destination *to;
  struct sct_baseline *baseline;
  bool failed;
  char path[SCT_SETTING_BYTES + 96];
};

static const struct sct_message_stream *message_stream;

void sct_outputs_use_stream(const struct sct_message_stream *stream) {
  message_stream = stream;
  sct_diagnostics_divert(stream->write);
}

/* The program has not asked for the report of sct run, so its stdout is no place for it. */
static bool falls_back(const struct delivery *delivery) { return delivery->to->kind != SCT_TO_RUN; }

static void to_stream(struct delivery *delivery, const char *format, FILE *out) {
  const struct sct_writer *writer = sct_writer_named(format);
  delivery->to->text_shown |= out == stdout && writer->flags & SCT_APPENDED;
  if (sct_write_to_stream(writer, &delivery->view, out)) return;
  sct_say("cannot print the %s report: %s", format, sct_write_error(errno));
  delivery->failed = true;
}

static void to_file(struct delivery *delivery, const struct sct_writer *writer, const char *path) {
  if (sct_write_to_file(writer, &delivery->view, path, writer->flags & SCT_APPENDED)) return;
  sct_say("cannot write %.200s: %s%s", path, sct_write_error(errno),
          falls_back(delivery) ? "; the text report goes to stdout" : "");
  delivery->failed = true;
}

static const char *file_name(struct delivery *delivery, const struct sct_writer *writer,
                             bool alone) {
  const char *given = delivery->to->settings->filename;
  const char *in_folder = *given ? sct_file_in_folder(given) : SCT_DEFAULT_NAME;
  const char *given_extension =
      !*in_folder && sct_writer_for_file(given) ? strrchr(given, '.') : strchr(given, '\0');
  /* Text is appended, so the processes of one job can share its file. */
  bool shared = writer->flags & SCT_APPENDED && !delivery->to->forked;
  snprintf(delivery->path, sizeof delivery->path, "%.*s%s%s%s", (int)(given_extension - given),
           given, in_folder, shared ? "" : delivery->to->suffix,
           !*in_folder && alone ? given_extension : writer->extension);
  return delivery->path;
}

static const struct sct_writer *writer_of(enum sct_output output) {
  return sct_writer_named(output < SCT_OUT_SUMMARY ? "classic" : sct_output_name(output));
}

int sct_outputs_with(int outputs, int flags) {
  for (int output = 0; output < SCT_OUTPUTS; output++)
    if (!(writer_of(output)->flags & flags)) outputs &= ~(1 << output);
  return outputs;
}

bool sct_destination_has(const struct sct_destination *to, int flags) {
  return to->kind == SCT_TO_RUN ||
         (to->kind == SCT_TO_SETTINGS && sct_outputs_with(to->outputs, flags));
}

static void to_settings(struct delivery *delivery) {
  int outputs = delivery->to->outputs, files = delivery->to->settings->outputs & SCT_FILE_OUTPUTS;
  if (outputs & 1 << SCT_OUT_STDOUT) to_stream(delivery, "classic", stdout);
  if (outputs & 1 << SCT_OUT_STDERR) to_stream(delivery, "classic", stderr);
  if (outputs & 1 << SCT_OUT_SUMMARY) to_stream(delivery, "summary", stdout);
  for (int output = 0; output < SCT_OUTPUTS; output++) {
    if (!(outputs & files & 1 << output)) continue;
    const struct sct_writer *writer = writer_of(output);
    to_file(delivery, writer, file_name(delivery, writer, files == 1 << output));
  }
}

static void print_summary(const struct delivery *delivery) {
  struct sct_view view = delivery->view;
  view.colour = message_stream->is_terminal && sct_terminals_take_colour();
  char *text = NULL;
  size_t size = 0;
  FILE *memory = open_memstream(&text, &size);
  bool whole = memory && sct_write_to_stream(sct_writer_named("summary"), &view, memory);
  if (memory && fclose(memory) == 0 && text) message_stream->write(text, size);
  if (!whole) sct_say("cannot print the summary report: %s", sct_write_error(ENOMEM));
  free(text);
}

static void to_run(struct delivery *delivery) {
  const char *file = delivery->to->run_file;
  print_summary(delivery);
  if (!file) return;
  const struct sct_writer *writer = sct_writer_for_file(file);
  to_file(delivery, writer ? writer : sct_writer_named("json"), file);
}

static void read_baseline(void *argument) {
  struct delivery *delivery = argument;
  char *error = NULL;
  delivery->baseline = sct_baseline_read(delivery->to->settings->baseline, &error);
  if (error) sct_warn("SCT_BASELINE is not used, so ranks are compared with each other: %s", error);
  free(error);
}

void sct_deliver(struct sct_view view, struct sct_destination *destination) {
  struct delivery delivery = {.view = view, .to = destination};
  if (*destination->settings->baseline) sct_try(read_baseline, &delivery);
  delivery.view.baseline = delivery.baseline;
  delivery.view.all = destination->settings->summary_all;
  if (destination->kind == SCT_TO_SETTINGS) to_settings(&delivery);
  if (destination->kind == SCT_TO_RUN) to_run(&delivery);
  if (destination->kind == SCT_TO_STREAM) to_stream(&delivery, "classic", destination->stream);
  if (delivery.failed && falls_back(&delivery) && !destination->text_shown)
    to_stream(&delivery, "classic", stdout);
  sct_baseline_free(delivery.baseline);
}
