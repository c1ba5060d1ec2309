/* A .cubex file: a ustar archive, written front to back so that it can go to a pipe. */
#include "base/diagnostics.h"
#include "formats/cube/cube.h"
#include "formats/table.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { TAR_BLOCK = 512, BAND_BYTES = 8 << 20 };

static const char index_magic[] = "CUBEX.INDEX", data_magic[] = "CUBEX.DATA";

struct archive {
  const struct sct_view *view;
  FILE *out, *spool;
  struct sct_cube cube;
  uint64_t member_size;
  bool done;
};

static bool begin_member(struct archive *archive, const char *name, uint64_t size) {
  enum {
    MODE = 100,
    SIZE = 124,
    TIME = 136,
    CHECKSUM = 148,
    TYPE = 156,
    MAGIC = 257,
    VERSION = 263
  };
  const uint64_t largest = 077777777777;
  if (size > largest) {
    sct_say("a Cube file holds up to 8 GiB per metric, which this run exceeds; "
            "a report with SCT_PROC_CHOICE=SCT_REDUCE_ALL is far smaller");
    errno = EFBIG;
    return false;
  }
  double started = fmin(fmax(archive->view->profile->run.started, 0), (double)largest);
  char header[TAR_BLOCK] = {0};
  snprintf(header, MODE, "%s", name);
  for (char *field = header + MODE; field < header + SIZE; field += 8)
    snprintf(field, 8, "%07o", field == header + MODE ? 0644U : 0U);
  snprintf(header + SIZE, 12, "%011llo", (unsigned long long)size);
  snprintf(header + TIME, 12, "%011llo", (unsigned long long)started & largest);
  header[TYPE] = header[VERSION] = header[VERSION + 1] = '0';
  snprintf(header + MAGIC, 6, "ustar");
  memset(header + CHECKSUM, ' ', 8);
  unsigned checksum = 0;
  for (size_t i = 0; i < sizeof header; i++) checksum += (unsigned char)header[i];
  snprintf(header + CHECKSUM, 7, "%06o", checksum & 0777777U);
  archive->member_size = size;
  return fwrite(header, sizeof header, 1, archive->out) == 1;
}

static void pad(FILE *out, uint64_t bytes) {
  while (bytes--) fputc(0, out);
}

static bool end_member(struct archive *archive) {
  pad(archive->out, -archive->member_size % TAR_BLOCK);
  return !ferror(archive->out);
}

static void put_word(FILE *out, uint32_t word) { fwrite(&word, sizeof word, 1, out); }

static bool write_index(struct archive *archive, const struct sct_cube_metric *metric, int id) {
  enum { BYTE_ORDER_MARK = 1, VERSION_BYTES = 2, SPARSE = 1, FIXED_BYTES = 4 + 2 + 1 + 4 };
  char name[32];
  snprintf(name, sizeof name, "%d.index", id);
  if (!begin_member(archive, name, strlen(index_magic) + FIXED_BYTES + 4 * metric->nodes.count))
    return false;
  fputs(index_magic, archive->out);
  put_word(archive->out, BYTE_ORDER_MARK);
  pad(archive->out, VERSION_BYTES);
  fputc(SPARSE, archive->out);
  put_word(archive->out, (uint32_t)metric->nodes.count);
  SCT_EACH (node, metric->nodes) put_word(archive->out, (uint32_t)archive->cube.nodes.at[*node].id);
  return end_member(archive);
}

static bool read_spool(FILE *spool, void *into, size_t bytes, off_t offset) {
  errno = EIO;
  return pread(fileno(spool), into, bytes, offset) == (ssize_t)bytes;
}

/* Turns `rows` rows of every rank's block, which fit in `piece`, into whole rows in `band`. */
static bool read_band(const struct archive *archive, size_t first_row, size_t rows, double *piece,
                      double *band) {
  SCT_EACH (rank, archive->cube.ranks) {
    size_t threads = (size_t)rank->threads, width = threads * sizeof *piece;
    if (!read_spool(archive->spool, piece, rows * width, rank->block + (off_t)(first_row * width)))
      return false;
    for (size_t row = 0; row < rows; row++)
      memcpy(&band[row * archive->cube.locations], &piece[row * threads], width);
    band += threads;
  }
  return true;
}

static void make_whole(double *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t whole = (uint64_t)fmin(fmax(round(values[i]), 0), 0x1p63);
    memcpy(&values[i], &whole, sizeof whole);
  }
}

static bool write_data(struct archive *archive, const struct sct_cube_metric *metric, int id) {
  size_t width = archive->cube.locations * sizeof(double), total = metric->nodes.count, threads = 1;
  char name[32];
  snprintf(name, sizeof name, "%d.data", id);
  if (!begin_member(archive, name, strlen(data_magic) + (uint64_t)total * width)) return false;
  fputs(data_magic, archive->out);
  SCT_EACH (rank, archive->cube.ranks)
    if ((size_t)rank->threads > threads) threads = (size_t)rank->threads;
  size_t most = total * width > BAND_BYTES ? BAND_BYTES / width + 1 : total;
  double *band = sct_alloc(most, width), *piece = sct_alloc(most * threads, sizeof *piece);
  bool good = true;
  for (size_t first = 0; good && first < total; first += most) {
    size_t rows = total - first < most ? total - first : most;
    good = read_band(archive, metric->first_row + first, rows, piece, band);
    if (metric->whole) make_whole(band, rows * archive->cube.locations);
    good = good && fwrite(band, width, rows, archive->out) == rows;
  }
  free(band);
  free(piece);
  return good && end_member(archive);
}

static bool copy_anchor(struct archive *archive, off_t start, off_t end) {
  char chunk[BUFSIZ];
  if (!begin_member(archive, "anchor.xml", (uint64_t)(end - start))) return false;
  for (; start < end; start += BUFSIZ) {
    size_t bytes = end - start < BUFSIZ ? (size_t)(end - start) : BUFSIZ;
    if (!read_spool(archive->spool, chunk, bytes, start)) return false;
    fwrite(chunk, 1, bytes, archive->out);
  }
  return end_member(archive);
}

static const char *spool_folder(void) {
  const char *folder = getenv("TMPDIR");
  return folder && *folder ? folder : "/tmp";
}

static bool spool_failed(void) {
  int error = errno;
  sct_say(
      "the Cube writer needs room for a temporary file in %s (%s); set TMPDIR to another folder",
      spool_folder(), strerror(error));
  errno = error;
  return false;
}

static bool write_members(struct archive *archive) {
  archive->cube.by_thread = archive->view->each_process && archive->view->profile->run.threads > 1;
  sct_cube_lay_out(&archive->cube);
  if (!sct_cube_spool(&archive->cube, archive->view, archive->spool)) return false;
  /* The anchor takes the same detour, because a member's size comes before it. */
  off_t anchor = ftello(archive->spool);
  sct_cube_print_anchor(&archive->cube, archive->spool);
  if (fflush(archive->spool) != 0 || ferror(archive->spool)) return spool_failed();
  if (!copy_anchor(archive, anchor, ftello(archive->spool))) return false;
  int id = 0;
  SCT_EACH (metric, archive->cube.metrics) {
    if (!metric->nodes.count) continue;
    if (!write_index(archive, metric, id) || !write_data(archive, metric, id)) return false;
    id++;
  }
  pad(archive->out, (uint64_t)2 * TAR_BLOCK);
  return true;
}

static void write_archive(void *argument) {
  struct archive *archive = argument;
  archive->done = write_members(archive);
}

static FILE *open_spool(void) {
  char *path = sct_format("%s/sct-cube-XXXXXX", spool_folder());
  int descriptor = mkostemp(path, O_CLOEXEC);
  if (descriptor >= 0) unlink(path);
  free(path);
  FILE *spool = descriptor < 0 ? NULL : fdopen(descriptor, "w+");
  if (!spool && descriptor >= 0) close(descriptor);
  return spool;
}

bool sct_write_cubex(const struct sct_view *view, FILE *out) {
  struct archive archive = {
      .view = view, .out = out, .spool = open_spool(), .cube.profile = view->profile};
  if (!archive.spool) return spool_failed();
  int error = sct_try(write_archive, &archive) ? errno : ENOMEM;
  sct_cube_free(&archive.cube);
  fclose(archive.spool);
  errno = error;
  return archive.done;
}
