/* SCT 1.0's arrays, which hold a value per rank, thread and timer. */
#ifndef SCT_FORMATS_HDF5_WRITE_RANKS_H
#define SCT_FORMATS_HDF5_WRITE_RANKS_H

#include "formats/hdf5/output.h"
#include "profile/view.h"

/* Writes the hosts, and the arrays of each context into its entry of `groups`, in two passes over
 * the ranks. Returns the number of rows that the ranks have. */
size_t sct_h5_write_ranks(struct sct_h5 *file, const struct sct_view *view, const hid_t *groups);

#endif
