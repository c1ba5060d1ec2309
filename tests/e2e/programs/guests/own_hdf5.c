/* Keeps an HDF5 file open across a report, with an error handler of its own. */
#include "guest.h"

#include <hdf5.h>

static int errors;

static herr_t count_error(hid_t stack, void *data) {
  (void)stack, (void)data;
  return errors++;
}

int main(void) {
  H5Eset_auto2(H5E_DEFAULT, count_error, NULL);
  hid_t file = H5Fcreate("own.h5", H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
  hid_t space = H5Screate(H5S_SCALAR);
  hid_t attribute = H5Acreate2(file, "sum", H5T_NATIVE_LONG, space, H5P_DEFAULT, H5P_DEFAULT);
  long sum = step();
  end();
  H5Awrite(attribute, H5T_NATIVE_LONG, &sum);
  H5Aread(attribute, H5T_NATIVE_LONG, &sum);
  H5Aopen(file, "missing", H5P_DEFAULT);
  SAY("sum %ld, %d errors, %zd objects\n", sum, errors, H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL));
  H5close();
  return remove("own.h5"); /* it holds times of day */
}
