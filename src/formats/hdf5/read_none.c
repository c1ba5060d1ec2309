/* Stands in for the HDF5 reader in a build without HDF5. */
#include "formats/table.h"

char *sct_read_hdf5(struct sct_stored *stored, const char *path) {
  (void)stored, (void)path;
  return sct_copy("this is an HDF5 file, and sct was built without HDF5; configure it with "
                  "--enable-hdf5");
}
