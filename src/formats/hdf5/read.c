/* Reads HDF5 files: ours by the JSON profile in them, and SCT 1.0's by their arrays. */
#include "formats/hdf5/input.h"
#include "formats/hdf5/layout.h"
#include "formats/table.h"
#include "profile/ranks.h"

#include <limits.h>
#include <math.h>
#include <time.h>

static void read_ours(struct sct_h5_input *file, struct sct_stored *stored, hid_t internal) {
  struct sct_h5_array array = sct_h5_open_array(file, internal, SCT_H5_PROFILE, H5T_INTEGER, 1);
  char *text = sct_h5_read(file, &array, H5T_NATIVE_UCHAR, 0, array.size[0]);
  char *error = file->error ? NULL : sct_read_json(stored, text, array.size[0]);
  if (error) sct_h5_refuse(file, array.id, "", "%s", error);
  free(error);
  free(text);
  sct_h5_close_array(&array);
  if (!file->error && !stored->processes.count) sct_h5_read_ranks(file, stored);
}

/* Seconds since 1970, or 0. The file does not say in which time zone it was written. */
static double read_time(struct sct_h5_input *file, hid_t internal, const char *name) {
  char *text = sct_h5_read_attribute(file, internal, name).text;
  struct tm local = {.tm_isdst = -1};
  double seconds = text && strptime(text, "%Y-%m-%d %H:%M:%S", &local) ? (double)mktime(&local) : 0;
  free(text);
  return fmax(seconds, 0);
}

static void read_run(struct sct_h5_input *file, struct sct_run *run, hid_t internal) {
  /* Start and stop are whole seconds, which is within 1% only for a run this long. */
  enum { SHORTEST_ELAPSED = 100 };
  int ranks = sct_h5_read_int(file, file->id, SCT_H5_RANK_COUNT, 1, SCT_MAX_RANKS, 0);
  int threads = sct_h5_read_int(file, file->id, SCT_H5_THREAD_COUNT, 1, SCT_MAX_THREADS, 0);
  run->mpi = ranks > 0;
  run->openmp = run->threaded = threads > 0;
  run->ranks = ranks ? ranks : 1;
  run->threads = threads ? threads : 1;
  run->started = read_time(file, internal, SCT_H5_START);
  double elapsed = read_time(file, internal, SCT_H5_STOP) - run->started;
  run->elapsed = run->started > 0 && elapsed >= SHORTEST_ELAPSED ? elapsed : NAN;
}

static void read_attributes(struct sct_h5_input *file, struct sct_profile *profile) {
  hid_t group = sct_h5_open_group(file, file->id, SCT_H5_ATTRIBUTES);
  struct sct_names keys = sct_h5_attributes(file, group);
  SCT_EACH (key, keys.texts) {
    struct sct_h5_value value = sct_h5_read_attribute(file, group, *key);
    if (value.kind == H5T_NO_CLASS) continue;
    struct sct_attribute *attribute = sct_profile_attribute(profile, *key);
    attribute->type = value.kind == H5T_STRING  ? SCT_STRING
                      : value.kind == H5T_FLOAT ? (value.width > 4 ? SCT_DOUBLE : SCT_FLOAT)
                                                : (value.width > 4 ? SCT_LONG : SCT_INT);
    attribute->integer = value.integer;
    attribute->real = value.real;
    attribute->text = sct_intern(profile, value.text);
    free(value.text);
  }
  sct_names_free(&keys);
  H5Gclose(group);
}

static void read_sct1(struct sct_h5_input *file, struct sct_stored *stored, hid_t internal) {
  read_run(file, &stored->profile.run, internal);
  read_attributes(file, &stored->profile);
  if (!sct_h5_read_ranks(file, stored) && !file->error)
    file->error = sct_copy(internal < 0 ? "this is an HDF5 file, but not one that SCT wrote: no "
                                          "group in it holds \"" SCT_H5_NAMES "\""
                                        : "this HDF5 file holds no timers");
  SCT_EACH (process, stored->processes)
    if (!file->error) sct_fold_process(&stored->profile, process);
}

static void read_file(struct sct_h5_input *file, struct sct_stored *stored) {
  hid_t internal = sct_h5_open_group(file, file->id, SCT_H5_INTERNAL);
  int version = sct_h5_read_int(file, internal, SCT_H5_VERSION, 1, INT_MAX, 0);
  if (version > SCT_H5_FORMAT_VERSION)
    file->error = sct_format("this HDF5 profile has format version %d, and this sct reads up to "
                             "version %d; use a newer sct",
                             version, SCT_H5_FORMAT_VERSION);
  else if (version)
    read_ours(file, stored, internal);
  else
    read_sct1(file, stored, internal);
  H5Gclose(internal);
}

char *sct_read_hdf5(struct sct_stored *stored, const char *path) {
  /* Some parallel file systems refuse the lock, and reading a finished file needs none. */
  setenv("HDF5_USE_FILE_LOCKING", "FALSE", 0);
  /* After a damaged file, HDF5's own clean-up at exit fills the screen. */
  H5dont_atexit();
  H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
  struct sct_h5_input file = {.id = H5Fopen(path, H5F_ACC_RDONLY, H5P_DEFAULT)};
  if (file.id < 0) return sct_copy("this HDF5 file cannot be opened: it is cut short or damaged");
  read_file(&file, stored);
  H5Fclose(file.id);
  return file.error;
}
