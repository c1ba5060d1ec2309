#include "formats/table.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <string.h>

const struct sct_writer sct_writers[] = {
    {"classic", ".txt", sct_write_classic, SCT_APPENDED | SCT_SHOWS_NOTES},
    {"summary", ".txt", sct_write_summary, SCT_SHOWS_TREE | SCT_SHOWS_NOTES | SCT_SHOWS_HISTORY},
    {"json", ".json", sct_write_json, SCT_FOR_SCRIPTS | SCT_SHOWS_HISTORY},
    {"csv", ".csv", sct_write_csv, SCT_FOR_SCRIPTS | SCT_SHOWS_HISTORY},
    {"hdf5", ".h5", sct_write_hdf5, SCT_FOR_SCRIPTS | SCT_BINARY | SCT_DENSE},
    {"html", ".html", sct_write_html, SCT_SHOWS_TREE | SCT_SHOWS_HISTORY},
    {"cubex", ".cubex", sct_write_cubex, SCT_SHOWS_TREE | SCT_BINARY | SCT_SHOWS_HISTORY},
    {"markdown", ".md", sct_write_markdown, SCT_SHOWS_TREE | SCT_SHOWS_NOTES | SCT_SHOWS_HISTORY},
    /* After csv and json, which are what files with these extensions get. */
    {"operations-csv", ".csv", sct_write_operations_csv, SCT_FOR_SCRIPTS},
    {"tables-csv", ".csv", sct_write_tables_csv, SCT_SHOWS_TREE | SCT_SHOWS_HISTORY},
    {"perfetto", ".json", sct_write_perfetto, SCT_SHOWS_CALLS},
    {"folded", ".folded", sct_write_folded, SCT_SHOWS_TREE},
    {0},
};

const struct sct_writer *sct_writer_named(const char *name) {
  for (const struct sct_writer *writer = sct_writers; writer->name; writer++)
    if (strcasecmp(writer->name, name) == 0) return writer;
  return NULL;
}

const struct sct_writer *sct_writer_for_file(const char *path) {
  const char *extension = strrchr(path, '.');
  for (const struct sct_writer *writer = sct_writers; extension && writer->name; writer++)
    if (strcasecmp(writer->extension, extension) == 0) return writer;
  return NULL;
}

struct output {
  const struct sct_writer *writer;
  const struct sct_view *view;
};

static bool fill(FILE *out, const char *name, void *data) {
  const struct output *output = data;
  struct sct_view view = *output->view;
  view.file = name;
  return output->writer->write(&view, out);
}

static bool finish(bool written, locale_t before) {
  int error = errno;
  uselocale(before);
  errno = error;
  return written;
}

bool sct_write_to_stream(const struct sct_writer *writer, const struct sct_view *view, FILE *out) {
  locale_t before = sct_use_plain_locale();
  return finish(sct_stream_write(out, fill, &(struct output){writer, view}), before);
}

bool sct_write_to_file(const struct sct_writer *writer, const struct sct_view *view,
                       const char *path, bool append) {
  locale_t before = sct_use_plain_locale();
  enum sct_file_mode mode = append ? SCT_FILE_APPEND : SCT_FILE_KEEP;
  return finish(sct_file_write(path, mode, fill, &(struct output){writer, view}), before);
}

const char *sct_write_error(int error) {
  if (error == ECHILD) return "its helper process failed";
  return error == ENOSYS ? "this libsct was built without that format" : sct_file_error(error);
}
