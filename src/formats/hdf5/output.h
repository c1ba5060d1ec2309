/* An HDF5 file that is being written. The first failure is kept in `error`; HDF5 refuses later
 * calls on the ids that it left invalid, so callers need no check at each step. */
#ifndef SCT_FORMATS_HDF5_OUTPUT_H
#define SCT_FORMATS_HDF5_OUTPUT_H

#include "profile/view.h"

#include <hdf5.h>
#include <stdbool.h>

struct sct_h5 {
  int descriptor; /* of an empty file, open for reading and writing */
  int error;      /* an errno value, or 0 */
  hid_t id, driver;
};

/* Closing also closes the groups and datasets that are still open, but not the descriptor. */
void sct_h5_create(struct sct_h5 *file);
void sct_h5_close(struct sct_h5 *file);

/* Passes on the result of an HDF5 call, and notes if it failed. */
hid_t sct_h5_check(struct sct_h5 *file, hid_t result);

struct sct_h5_shape {
  int dimensions; /* 0 for a scalar */
  hsize_t size[3];
};

hid_t sct_h5_group(struct sct_h5 *file, hid_t parent, const char *name);
hid_t sct_h5_dataset(struct sct_h5 *file, hid_t parent, const char *name, hid_t type,
                     struct sct_h5_shape shape, hid_t properties);
/* Writes `count` entries of the first dimension, from `first`. */
void sct_h5_write(struct sct_h5 *file, hid_t dataset, hid_t type, hsize_t first, hsize_t count,
                  const void *values);
/* A whole dataset of one dimension. */
void sct_h5_list(struct sct_h5 *file, hid_t parent, const char *name, hid_t type, size_t count,
                 const void *values);

void sct_h5_attribute(struct sct_h5 *file, hid_t owner, const char *name, hid_t type,
                      struct sct_h5_shape shape, const void *values);
void sct_h5_int_attribute(struct sct_h5 *file, hid_t owner, const char *name, int value);
void sct_h5_text_attribute(struct sct_h5 *file, hid_t owner, const char *name, const char *text);

/* Fixed-length strings of `width` bytes with their NUL; to be closed. */
hid_t sct_h5_text_type(struct sct_h5 *file, size_t width);
/* The width that `count` texts need, and the texts at that width, to be freed. NULL is empty. */
size_t sct_h5_width(const char *const *texts, size_t count);
char *sct_h5_pad(const char *const *texts, size_t count, size_t width);

/* The nearest to `name` that HDF5 takes and `parent` does not hold yet, to be freed. `suffix` is
 * the first thing tried to set it apart. */
char *sct_h5_unused_name(hid_t parent, const char *name, const char *suffix);

/* Writes the hosts, and the arrays of each context into its entry of `groups`, in two passes over
 * the ranks. Returns the number of rows that the ranks have. */
size_t sct_h5_write_ranks(struct sct_h5 *file, const struct sct_view *view, const hid_t *groups);

#endif
