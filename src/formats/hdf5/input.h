/* Reads objects of an HDF5 file that may be foreign or damaged. The first failure is kept in
 * `error`, and later calls then give nothing. */
#ifndef SCT_FORMATS_HDF5_INPUT_H
#define SCT_FORMATS_HDF5_INPUT_H

#include "base/memory.h"
#include "profile/view.h"

#include <hdf5.h>

struct sct_h5_input {
  hid_t id;
  char *error;
};

/* Fails with the path of `parent` and `name`, then the cause. */
void sct_h5_refuse(struct sct_h5_input *file, hid_t parent, const char *name, const char *format,
                   ...) SCT_PRINTF(4, 5);

/* False also for a link, which could lead into another file. */
bool sct_h5_has(hid_t parent, const char *name);
/* Negative if there is no such group. */
hid_t sct_h5_open_group(struct sct_h5_input *file, hid_t parent, const char *name);

/* The names of a group's members or attributes, in the order of strcmp. */
struct sct_names sct_h5_members(struct sct_h5_input *file, hid_t group);
struct sct_names sct_h5_attributes(struct sct_h5_input *file, hid_t group);

struct sct_h5_array {
  hid_t id; /* 0 if it is not open */
  hsize_t size[3];
  size_t width; /* of a value, in bytes */
};

/* Fails if the dataset is missing, of another kind or shape, or larger than the file can hold. */
struct sct_h5_array sct_h5_open_array(struct sct_h5_input *file, hid_t parent, const char *name,
                                      H5T_class_t kind, int dimensions);
void sct_h5_close_array(struct sct_h5_array *array);
/* `count` entries of the first dimension, to be freed; zeros after a failure. A `type` of
 * H5T_C_S1 gives each string in width + 1 bytes, with its NUL. */
void *sct_h5_read(struct sct_h5_input *file, const struct sct_h5_array *array, hid_t type,
                  hsize_t first, hsize_t count);

/* An attribute, in the field of its kind. `text` holds `count` strings of `width` bytes. */
struct sct_h5_value {
  H5T_class_t kind; /* H5T_NO_CLASS if it is missing or of no kind that SCT writes */
  size_t width, count;
  int64_t integer;
  double real;
  char *text; /* to be freed */
};
struct sct_h5_value sct_h5_read_attribute(struct sct_h5_input *file, hid_t owner, const char *name);

/* `absent` if there is no such attribute; fails if it is outside `least` to `most`. */
int sct_h5_read_int(struct sct_h5_input *file, hid_t owner, const char *name, int least, int most,
                    int absent);

/* Adds the sorted processes to `stored`, whose run is known, but does not fold them. A timer's rows
 * go to the profile's hottest path of that name, or to a new one at the top. Returns how many
 * contexts had arrays. */
size_t sct_h5_read_ranks(struct sct_h5_input *file, struct sct_stored *stored);

#endif
