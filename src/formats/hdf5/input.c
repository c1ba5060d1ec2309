#include "formats/hdf5/input.h"

#include <stdarg.h>
#include <string.h>

void sct_h5_refuse(struct sct_h5_input *file, hid_t parent, const char *name, const char *format,
                   ...) {
  if (file->error) return;
  char position[200] = "", cause[200];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(cause, sizeof cause, format, arguments);
  va_end(arguments);
  H5Iget_name(parent, position, sizeof position);
  const char *slash = *name && strcmp(position, "/") != 0 ? "/" : "";
  file->error = sct_format("%s%s%.80s: %s", position, slash, name, cause);
}

static void refuse_damage(struct sct_h5_input *file, hid_t parent, const char *name) {
  sct_h5_refuse(file, parent, name, "cannot be read; the HDF5 file is damaged");
}

bool sct_h5_has(hid_t parent, const char *name) {
  H5L_info_t link;
  return H5Lget_info(parent, name, &link, H5P_DEFAULT) >= 0 && link.type == H5L_TYPE_HARD;
}

hid_t sct_h5_open_group(struct sct_h5_input *file, hid_t parent, const char *name) {
  if (file->error || !sct_h5_has(parent, name)) return -1;
  hid_t object = H5Oopen(parent, name, H5P_DEFAULT);
  if (object < 0) refuse_damage(file, parent, name);
  if (H5Iget_type(object) == H5I_GROUP) return object;
  H5Oclose(object);
  return -1;
}

static herr_t add_member(hid_t group, const char *name, const H5L_info_t *link, void *names) {
  (void)group, (void)link;
  sct_names_add(names, name);
  return 0;
}

static herr_t add_attribute(hid_t group, const char *name, const H5A_info_t *info, void *names) {
  (void)info;
  return add_member(group, name, NULL, names);
}

struct sct_names sct_h5_members(struct sct_h5_input *file, hid_t group) {
  struct sct_names names = {0};
  if (group >= 0 && H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_member, &names) < 0)
    refuse_damage(file, group, "");
  return names;
}

struct sct_names sct_h5_attributes(struct sct_h5_input *file, hid_t group) {
  struct sct_names names = {0};
  if (group >= 0 && H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_INC, NULL, add_attribute, &names) < 0)
    refuse_damage(file, group, "");
  return names;
}

/* Compression, or leaving it unwritten, lets a small file claim an array of any size. */
static bool fits(const struct sct_h5_input *file, const struct sct_h5_array *array) {
  enum { BEST_DEFLATE = 1032, ALWAYS_ALLOWED = 1 << 20 };
  double claimed = (double)array->width;
  for (size_t i = 0; i < SCT_LENGTH(array->size); i++)
    claimed *= array->size[i] ? (double)array->size[i] : 1;
  hsize_t stored = H5Dget_storage_size(array->id), whole = 0;
  H5Fget_filesize(file->id, &whole);
  return stored <= whole && claimed <= ALWAYS_ALLOWED + BEST_DEFLATE * (double)stored;
}

static bool is_elsewhere(hid_t dataset) {
  hid_t properties = H5Dget_create_plist(dataset);
  bool elsewhere =
      H5Pget_external_count(properties) > 0 || H5Pget_layout(properties) == H5D_VIRTUAL;
  H5Pclose(properties);
  return elsewhere;
}

struct sct_h5_array sct_h5_open_array(struct sct_h5_input *file, hid_t parent, const char *name,
                                      H5T_class_t kind, int dimensions) {
  if (!sct_h5_has(parent, name)) sct_h5_refuse(file, parent, name, "is missing");
  hid_t dataset = file->error ? -1 : H5Dopen2(parent, name, H5P_DEFAULT);
  if (dataset < 0) {
    refuse_damage(file, parent, name);
    return (struct sct_h5_array){0};
  }
  hid_t type = H5Dget_type(dataset), space = H5Dget_space(dataset);
  struct sct_h5_array array = {dataset, {1, 1, 1}, H5Tget_size(type)};
  if (H5Tget_class(type) != kind || H5Tis_variable_str(type) > 0 ||
      H5Sget_simple_extent_ndims(space) != dimensions)
    sct_h5_refuse(file, dataset, "", "should be a %d-dimensional array of %s", dimensions,
                  kind == H5T_STRING  ? "fixed-length strings"
                  : kind == H5T_FLOAT ? "floating-point numbers"
                                      : "integers");
  else if (is_elsewhere(dataset))
    sct_h5_refuse(file, dataset, "", "is stored in another file, which sct does not follow");
  else if (H5Sget_simple_extent_dims(space, array.size, NULL) < 0 || !fits(file, &array))
    sct_h5_refuse(file, dataset, "", "claims far more values than the file holds");
  H5Sclose(space);
  H5Tclose(type);
  if (file->error) sct_h5_close_array(&array);
  return array;
}

void sct_h5_close_array(struct sct_h5_array *array) {
  if (array->id) H5Dclose(array->id);
  *array = (struct sct_h5_array){0};
}

/* Strings as `stored` has them, but with room for a NUL. Closes `stored`. */
static hid_t terminated(hid_t stored) {
  hid_t type = H5Tcopy(stored);
  H5Tset_size(type, H5Tget_size(stored) + 1);
  H5Tset_strpad(type, H5T_STR_NULLTERM);
  H5Tclose(stored);
  return type;
}

void *sct_h5_read(struct sct_h5_input *file, const struct sct_h5_array *array, hid_t type,
                  hsize_t first, hsize_t count) {
  hsize_t start[3] = {first}, size[3] = {count, array->size[1], array->size[2]};
  size_t total = size[0] * size[1] * size[2];
  void *values = sct_alloc(total, type == H5T_C_S1 ? array->width + 1 : H5Tget_size(type));
  if (!total || file->error) return values;
  hid_t wanted = type == H5T_C_S1 ? terminated(H5Dget_type(array->id)) : H5Tcopy(type);
  hid_t space = H5Dget_space(array->id);
  hid_t slab = H5Screate_simple(H5Sget_simple_extent_ndims(space), size, NULL);
  if (H5Sselect_hyperslab(space, H5S_SELECT_SET, start, NULL, size, NULL) < 0 ||
      H5Dread(array->id, wanted, slab, space, H5P_DEFAULT, values) < 0)
    refuse_damage(file, array->id, "");
  H5Sclose(slab);
  H5Sclose(space);
  H5Tclose(wanted);
  return values;
}

/* False if the attribute is damaged. */
static bool read_value(const struct sct_h5_input *file, hid_t attribute, hid_t type,
                       struct sct_h5_value *value) {
  hsize_t whole = 0;
  H5Fget_filesize(file->id, &whole);
  if ((double)value->count * (double)value->width > (double)whole) return false;
  H5T_class_t kind = H5Tget_class(type);
  bool number = value->count == 1 && (kind == H5T_INTEGER || kind == H5T_FLOAT);
  if (!number && (kind != H5T_STRING || !value->count || H5Tis_variable_str(type) > 0)) return true;
  value->kind = kind;
  if (kind == H5T_INTEGER) return H5Aread(attribute, H5T_NATIVE_INT64, &value->integer) >= 0;
  if (kind == H5T_FLOAT) return H5Aread(attribute, H5T_NATIVE_DOUBLE, &value->real) >= 0;
  hid_t wanted = terminated(H5Tcopy(type));
  value->text = sct_alloc(value->count, ++value->width);
  bool read = H5Aread(attribute, wanted, value->text) >= 0;
  H5Tclose(wanted);
  return read;
}

struct sct_h5_value sct_h5_read_attribute(struct sct_h5_input *file, hid_t owner,
                                          const char *name) {
  struct sct_h5_value value = {.kind = H5T_NO_CLASS};
  if (file->error || owner < 0 || H5Aexists(owner, name) == 0) return value;
  hid_t attribute = H5Aopen(owner, name, H5P_DEFAULT);
  hid_t type = H5Aget_type(attribute), space = H5Aget_space(attribute);
  value.width = H5Tget_size(type);
  value.count = (size_t)H5Sget_simple_extent_npoints(space);
  if (type < 0 || space < 0 || !read_value(file, attribute, type, &value))
    refuse_damage(file, owner, name);
  H5Sclose(space);
  H5Tclose(type);
  H5Aclose(attribute);
  return value;
}

int sct_h5_read_int(struct sct_h5_input *file, hid_t owner, const char *name, int least, int most,
                    int absent) {
  struct sct_h5_value value = sct_h5_read_attribute(file, owner, name);
  free(value.text);
  if (value.kind == H5T_INTEGER && value.integer >= least && value.integer <= most)
    return (int)value.integer;
  if (value.count)
    sct_h5_refuse(file, owner, name, "should be a whole number from %d to %d", least, most);
  return absent;
}
