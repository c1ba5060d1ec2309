/* Stands in for the HDF5 writer in a build without HDF5. */
#include "formats/table.h"

#include <errno.h>

bool sct_write_hdf5(const struct sct_view *view, FILE *out) {
  (void)view, (void)out;
  errno = ENOSYS;
  return false;
}
