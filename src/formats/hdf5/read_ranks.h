/* Reads SCT 1.0's arrays, which hold a value per rank, thread and timer. */
#ifndef SCT_FORMATS_HDF5_READ_RANKS_H
#define SCT_FORMATS_HDF5_READ_RANKS_H

#include "formats/hdf5/input.h"
#include "profile/view.h"

/* Adds the sorted processes to `stored`, whose run is known, but does not fold them. A timer's
 * rows go to the profile's hottest path of that name, or else to a new one at the top. Returns
 * how many contexts had arrays. */
size_t sct_h5_read_ranks(struct sct_h5_input *file, struct sct_stored *stored);

#endif
