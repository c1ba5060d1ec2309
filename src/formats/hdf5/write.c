/* The HDF5 writer: SCT 1.0's layout, and our additions to it. See doc/formats.md. */

#include "analysis/efficiency/efficiency.h"
#include "base/text.h"
#include "formats/hdf5/layout.h"
#include "formats/hdf5/output.h"
#include "formats/table.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

/* Past this many rows the JSON profile leaves them out. As text they would take many times longer
 * to write than the arrays, from which the reader then takes them. */
enum { MOST_JSON_ROWS = 100000 };

/* HDF5 crashes when one of its own allocations fails, so it is not called with less to spare. */
enum { SPARE_BYTES = 8 << 20 };

struct writing {
  struct sct_h5 file;
  const struct sct_view *view;
  sct_write *write_json;
  FILE *json; /* a stream into json_dataset */
  hid_t json_dataset;
  hsize_t json_size;
};

static void write_run(struct sct_h5 *file, const struct sct_run *run, hid_t internal) {
  static const char *const modes[2][2] = {{"serial", "OpenMP"}, {"MPI", "hybrid MPI-OpenMP"}};
  if (run->mpi) sct_h5_int_attribute(file, file->id, SCT_H5_RANK_COUNT, run->ranks);
  if (run->threaded) sct_h5_int_attribute(file, file->id, SCT_H5_THREAD_COUNT, run->threads);
  double stopped = run->started > 0 ? run->started + fmax(run->elapsed, 0) : 0;
  sct_h5_text_attribute(file, internal, SCT_H5_MODE, modes[run->mpi][run->threaded]);
  sct_h5_text_attribute(file, internal, SCT_H5_START, sct_local_time(run->started).text);
  sct_h5_text_attribute(file, internal, SCT_H5_STOP, sct_local_time(stopped).text);
  sct_h5_int_attribute(file, internal, SCT_H5_VERSION, SCT_H5_FORMAT_VERSION);
}

static void write_attributes(struct sct_h5 *file, const struct sct_profile *profile) {
  const struct sct_h5_shape scalar = {0};
  hid_t group = sct_h5_group(file, file->id, SCT_H5_ATTRIBUTES);
  SCT_EACH (attribute, profile->attributes) {
    const char *key = *attribute->key ? attribute->key : "(unnamed)";
    if (attribute->type == SCT_INT)
      sct_h5_int_attribute(file, group, key, (int)attribute->integer);
    else if (attribute->type == SCT_LONG)
      sct_h5_attribute(file, group, key, H5T_NATIVE_INT64, scalar, &attribute->integer);
    else if (attribute->type == SCT_FLOAT)
      sct_h5_attribute(file, group, key, H5T_NATIVE_FLOAT, scalar,
                       &(float){(float)attribute->real});
    else if (attribute->type == SCT_DOUBLE)
      sct_h5_attribute(file, group, key, H5T_NATIVE_DOUBLE, scalar, &attribute->real);
    else
      sct_h5_text_attribute(file, group, key, attribute->text ? attribute->text : "");
  }
  H5Gclose(group);
}

/* Returns the group of each context, to be closed and freed. */
static hid_t *create_contexts(struct sct_h5 *file, const struct sct_profile *profile) {
  hid_t *groups = sct_alloc(profile->contexts.count, sizeof *groups);
  int *order = sct_context_order(profile);
  for (size_t i = 0; i < profile->contexts.count; i++) {
    const struct sct_context *context = &profile->contexts.at[order[i]];
    char suffix[32];
    snprintf(suffix, sizeof suffix, " (rank %d)", context->group);
    char *name = sct_h5_unused_name(file->id, context->name, suffix);
    hid_t group = groups[order[i]] = sct_h5_group(file, file->id, name);
    sct_h5_text_attribute(file, group, SCT_H5_TRUE_NAME, context->name);
    sct_h5_int_attribute(file, group, SCT_H5_LOWEST_RANK, context->group);
    free(name);
  }
  free(order);
  return groups;
}

/* `positions` has room for the position in its context's list of every path of the profile. */
static void write_tree(struct sct_h5 *file, const struct sct_profile *profile, hid_t group,
                       const int *paths, size_t count, int *positions) {
  const char **names = sct_alloc(count, sizeof *names);
  int *parents = sct_alloc(count, sizeof *parents);
  for (size_t i = 0; i < count; i++) {
    const struct sct_path *path = &profile->paths.at[paths[i]];
    positions[paths[i]] = (int)i;
    names[i] = path->name;
    parents[i] = path->parent < 0 ? -1 : positions[path->parent];
  }
  size_t width = sct_h5_width(names, count);
  char *padded = sct_h5_pad(names, count, width);
  hid_t type = sct_h5_text_type(file, width);
  sct_h5_list(file, group, "names", type, count, padded);
  sct_h5_list(file, group, "parents", H5T_NATIVE_INT, count, parents);
  H5Tclose(type);
  free(padded);
  free(parents);
  free((void *)names);
}

static void write_factors(struct sct_h5 *file, const struct sct_profile *profile, hid_t group,
                          const int *paths, size_t count) {
  double *columns = sct_alloc(count, SCT_FACTORS * sizeof *columns);
  for (size_t i = 0; i < count; i++) {
    struct sct_efficiency efficiency = sct_efficiency_of(profile, paths[i]);
    for (size_t factor = 0; factor < SCT_FACTORS; factor++)
      columns[factor * count + i] = efficiency.of[factor];
  }
  for (size_t factor = 0; factor < SCT_FACTORS; factor++)
    sct_h5_list(file, group, sct_factor_names[factor].column, H5T_NATIVE_DOUBLE, count,
                &columns[factor * count]);
  free(columns);
}

static void write_efficiencies(struct sct_h5 *file, const struct sct_profile *profile,
                               const hid_t *groups) {
  size_t count = profile->paths.count;
  int *order = sct_path_order(profile, SCT_BY_CREATION),
      *positions = sct_alloc(count, sizeof *positions);
  for (size_t first = 0, end = 0; first < count && !file->error; first = end) {
    int context = profile->paths.at[order[first]].context;
    while (end < count && profile->paths.at[order[end]].context == context) end++;
    hid_t group = sct_h5_group(file, groups[context], SCT_H5_EFFICIENCY);
    write_tree(file, profile, group, order + first, end - first, positions);
    write_factors(file, profile, group, order + first, end - first);
    H5Gclose(group);
  }
  free(positions);
  free(order);
}

static ssize_t append_json(void *data, const char *bytes, size_t size) {
  struct writing *writing = data;
  writing->json_size += size;
  if (!writing->file.error)
    sct_h5_check(&writing->file, H5Dset_extent(writing->json_dataset, &writing->json_size));
  sct_h5_write(&writing->file, writing->json_dataset, H5T_NATIVE_UCHAR, writing->json_size - size,
               size, bytes);
  return (ssize_t)size;
}

static void embed_json(struct writing *writing, hid_t internal, bool with_rows) {
  struct sct_h5 *file = &writing->file;
  if (file->error) return;
  hid_t space = H5Screate_simple(1, &(hsize_t){0}, &(hsize_t){H5S_UNLIMITED});
  hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
  sct_h5_check(file, H5Pset_chunk(properties, 1, &(hsize_t){1 << 16}));
  sct_h5_check(file, H5Pset_deflate(properties, 1));
  writing->json_dataset =
      sct_h5_check(file, H5Dcreate2(internal, SCT_H5_PROFILE, H5T_NATIVE_UCHAR, space, H5P_DEFAULT,
                                    properties, H5P_DEFAULT));
  H5Pclose(properties);
  H5Sclose(space);
  struct sct_view view = *writing->view;
  if (!with_rows) view.each_process = NULL;
  writing->json = fopencookie(writing, "w", (cookie_io_functions_t){.write = append_json});
  if (!writing->json || !writing->write_json(&view, writing->json) || fflush(writing->json) != 0)
    if (!file->error) file->error = errno ? errno : EIO;
  sct_h5_check(file, H5Dclose(writing->json_dataset));
}

static void write_objects(void *data) {
  struct writing *writing = data;
  struct sct_h5 *file = &writing->file;
  const struct sct_profile *profile = writing->view->profile;
  hid_t internal = sct_h5_group(file, file->id, SCT_H5_INTERNAL);
  write_run(file, &profile->run, internal);
  write_attributes(file, profile);
  hid_t *groups = create_contexts(file, profile);
  /* A profile that was stored reduced has no ranks to fill the arrays with. */
  size_t rows = writing->view->each_process ? sct_h5_write_ranks(file, writing->view, groups) : 0;
  write_efficiencies(file, profile, groups);
  embed_json(writing, internal, rows <= MOST_JSON_ROWS);
  for (size_t i = 0; i < profile->contexts.count; i++) H5Gclose(groups[i]);
  free(groups);
  H5Gclose(internal);
}

static bool has_spare_memory(void) {
  void *volatile spare = malloc(SPARE_BYTES);
  bool enough = spare != NULL;
  free(spare);
  return enough;
}

/* Returns 0 or an errno value. The program's error handler and error stack are kept. */
static int write_file(struct writing writing, int descriptor) {
  if (!has_spare_memory()) return ENOMEM;
  writing.file.descriptor = descriptor;
  hid_t earlier_errors = H5Eget_current_stack();
  H5E_BEGIN_TRY {
    sct_h5_create(&writing.file);
    if (!writing.file.error && !sct_try(write_objects, &writing)) writing.file.error = ENOMEM;
    if (writing.json) fclose(writing.json);
    sct_h5_close(&writing.file);
  }
  H5E_END_TRY;
  H5Eset_current_stack(earlier_errors);
  return writing.file.error;
}

static int write_in_place(struct writing writing, const char *name) {
  int descriptor = open(name, O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return errno;
  int error = write_file(writing, descriptor);
  return close(descriptor) != 0 && !error ? errno : error;
}

static int write_and_copy(struct writing writing, FILE *out) {
  FILE *draft = tmpfile();
  if (!draft) return errno;
  int error = write_file(writing, fileno(draft));
  char bytes[BUFSIZ];
  for (size_t size; !error && (size = fread(bytes, 1, sizeof bytes, draft));)
    if (fwrite(bytes, 1, size, out) != size) error = errno;
  if (!error && ferror(draft)) error = EIO;
  fclose(draft);
  return error;
}

bool sct_write_hdf5_with(sct_write *write_json, const struct sct_view *view, FILE *out) {
  struct writing writing = {.view = view, .write_json = write_json};
  /* HDF5 moves about in its file, which pipes and devices, opened to append, do not allow. */
  bool own_file = view->file && !(fcntl(fileno(out), F_GETFL) & O_APPEND);
  errno = own_file ? write_in_place(writing, view->file) : write_and_copy(writing, out);
  return errno == 0;
}

bool sct_write_hdf5(const struct sct_view *view, FILE *out) {
  return sct_write_hdf5_with(sct_write_json, view, out);
}
