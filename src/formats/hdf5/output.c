#include "formats/hdf5/output.h"

#include "base/memory.h"

#include <errno.h>
#include <string.h>

hid_t sct_h5_check(struct sct_h5 *file, hid_t result) {
  if (result < 0 && !file->error) file->error = EIO;
  return result;
}

hid_t sct_h5_group(struct sct_h5 *file, hid_t parent, const char *name) {
  return sct_h5_check(file, H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
}

hid_t sct_h5_dataset(struct sct_h5 *file, hid_t parent, const char *name, hid_t type,
                     struct sct_h5_shape shape, hid_t properties) {
  hid_t space = H5Screate_simple(shape.dimensions, shape.size, NULL);
  hid_t dataset = H5Dcreate2(parent, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT);
  H5Sclose(space);
  return sct_h5_check(file, dataset);
}

void sct_h5_write(struct sct_h5 *file, hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                  const void *values) {
  if (file->error) return;
  hid_t space = H5Dget_space(dataset);
  hsize_t start[3] = {first}, size[3] = {1, 1, 1};
  int dimensions = H5Sget_simple_extent_dims(space, size, NULL);
  size[0] = count;
  if (size[0] && size[1] && size[2]) {
    hid_t slab = H5Screate_simple(dimensions, size, NULL);
    sct_h5_check(file, H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, size, NULL));
    sct_h5_check(file, H5Dwrite(dataset, type, slab, space, H5P_DEFAULT, values));
    H5Sclose(slab);
  }
  H5Sclose(space);
}

void sct_h5_list(struct sct_h5 *file, hid_t parent, const char *name, hid_t type, size_t count,
                 const void *values) {
  hid_t dataset =
      sct_h5_dataset(file, parent, name, type, (struct sct_h5_shape){1, {count}}, H5P_DEFAULT);
  sct_h5_write(file, dataset, type, 0, count, values);
  sct_h5_check(file, H5Dclose(dataset));
}

void sct_h5_attribute(struct sct_h5 *file, hid_t owner, const char *name, hid_t type,
                      struct sct_h5_shape shape, const void *values) {
  hid_t space = H5Screate_simple(shape.dimensions, shape.size, NULL);
  hid_t attribute = H5Acreate2(owner, name, type, space, H5P_DEFAULT, H5P_DEFAULT);
  sct_h5_check(file, H5Awrite(attribute, type, values));
  sct_h5_check(file, H5Aclose(attribute));
  H5Sclose(space);
}

void sct_h5_int_attribute(struct sct_h5 *file, hid_t owner, const char *name, int value) {
  sct_h5_attribute(file, owner, name, H5T_NATIVE_INT, (struct sct_h5_shape){0}, &value);
}

void sct_h5_text_attribute(struct sct_h5 *file, hid_t owner, const char *name, const char *text) {
  hid_t type = sct_h5_text_type(file, strlen(text) + 1);
  sct_h5_attribute(file, owner, name, type, (struct sct_h5_shape){0}, text);
  H5Tclose(type);
}

/* Marked as ASCII though they hold UTF-8, as in SCT 1.0: HDF5 does not convert between the two,
 * so another mark would break programs that read with H5T_C_S1. */
hid_t sct_h5_text_type(struct sct_h5 *file, size_t width) {
  hid_t type = H5Tcopy(H5T_C_S1);
  sct_h5_check(file, H5Tset_size(type, width));
  return type;
}

size_t sct_h5_width(const char *const *texts, size_t count) {
  size_t longest = 0;
  for (size_t i = 0; i < count; i++)
    if (texts[i] && strlen(texts[i]) > longest) longest = strlen(texts[i]);
  return longest + 1;
}

char *sct_h5_pad(const char *const *texts, size_t count, size_t width) {
  char *padded = sct_alloc(count, width);
  for (size_t i = 0; i < count; i++)
    if (texts[i]) memcpy(padded + i * width, texts[i], strnlen(texts[i], width - 1));
  return padded;
}

char *sct_h5_unused_name(hid_t parent, const char *name, const char *suffix) {
  char *unused = sct_copy(*name && strcmp(name, ".") != 0 ? name : "_");
  for (char *slash = unused; (slash = strchr(slash, '/'));) *slash = '_';
  for (; H5Lexists(parent, unused, H5P_DEFAULT) > 0; suffix = "_")
    sct_append(&unused, "%s", suffix);
  return unused;
}
