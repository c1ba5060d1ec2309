/* A file driver that hides I/O errors from HDF5 and keeps them for us. With its own drivers, HDF5
 * cannot close a file after a failed write, and crashes the program when it tries again at exit.
 * This one also takes no lock, which some parallel file systems would refuse. */
#include "formats/hdf5/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct handle {
  H5FD_t base;
  struct sct_h5 *file;
  haddr_t allocated, written;
};

static H5FD_t *open_handle(const char *name, unsigned flags, hid_t access, haddr_t limit) {
  (void)name, (void)flags, (void)limit;
  struct sct_h5 *const *file = H5Pget_driver_info(access);
  struct handle *handle = file ? calloc(1, sizeof *handle) : NULL;
  if (handle) handle->file = *file;
  return (H5FD_t *)handle;
}

static herr_t close_handle(H5FD_t *base) {
  struct handle *handle = (struct handle *)base;
  struct sct_h5 *file = handle->file;
  if (!file->error && ftruncate(file->descriptor, (off_t)handle->allocated) != 0)
    file->error = errno;
  free(handle);
  return 0;
}

/* HDF5 then gathers small pieces into few writes. */
static herr_t list_features(const H5FD_t *base, unsigned long *features) {
  (void)base;
  *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_AGGREGATE_SMALLDATA | H5FD_FEAT_DATA_SIEVE;
  return 0;
}

static haddr_t get_allocated(const H5FD_t *base, H5FD_mem_t kind) {
  (void)kind;
  return ((const struct handle *)base)->allocated;
}

static herr_t set_allocated(H5FD_t *base, H5FD_mem_t kind, haddr_t end) {
  (void)kind;
  ((struct handle *)base)->allocated = end;
  return 0;
}

static haddr_t get_written(const H5FD_t *base, H5FD_mem_t kind) {
  (void)kind;
  return ((const struct handle *)base)->written;
}

static herr_t read_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                         size_t size, void *bytes) {
  (void)kind, (void)transfer;
  struct sct_h5 *file = ((struct handle *)base)->file;
  memset(bytes, 0, size);
  for (size_t done = 0; done < size && address + done < get_written(base, kind);) {
    ssize_t part =
        pread(file->descriptor, (char *)bytes + done, size - done, (off_t)(address + done));
    if (part < 0 && errno == EINTR) continue;
    if (part < 0 && !file->error) file->error = errno;
    if (part <= 0) break;
    done += (size_t)part;
  }
  return 0;
}

static herr_t write_bytes(H5FD_t *base, H5FD_mem_t kind, hid_t transfer, haddr_t address,
                          size_t size, const void *bytes) {
  (void)kind, (void)transfer;
  struct handle *handle = (struct handle *)base;
  struct sct_h5 *file = handle->file;
  for (size_t done = 0; done < size && !file->error;) {
    ssize_t part =
        pwrite(file->descriptor, (const char *)bytes + done, size - done, (off_t)(address + done));
    if (part > 0)
      done += (size_t)part;
    else if (part == 0 || errno != EINTR)
      file->error = part ? errno : EIO;
  }
  if (address + size > handle->written) handle->written = address + size;
  return 0;
}

static const H5FD_class_t driver_class = {
#if H5_VERSION_GE(1, 13, 2)
    .version = H5FD_CLASS_VERSION,
    .value = 511, /* from the range that is free for private use */
#endif
    .name = "sct",
    .maxaddr = INT64_MAX,
    .fc_degree = H5F_CLOSE_STRONG,
    .fapl_size = sizeof(struct sct_h5 *),
    .open = open_handle,
    .close = close_handle,
    .query = list_features,
    .get_eoa = get_allocated,
    .set_eoa = set_allocated,
    .get_eof = get_written,
    .read = read_bytes,
    .write = write_bytes,
    .fl_map = H5FD_FLMAP_DICHOTOMY,
};

void sct_h5_create(struct sct_h5 *file) {
  /* Registered anew each time, as the program may have called H5close in between. */
  file->driver = sct_h5_check(file, H5FDregister(&driver_class));
  hid_t access = H5Pcreate(H5P_FILE_ACCESS);
  sct_h5_check(file, H5Pset_driver(access, file->driver, (const void *)&file));
  /* The format of HDF5 1.8 is the oldest that takes attributes of over 64 KiB. */
  sct_h5_check(file, H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18));
  file->id = file->error ? -1 : H5Fcreate("sct", H5F_ACC_TRUNC, H5P_DEFAULT, access);
  sct_h5_check(file, file->id);
  H5Pclose(access);
}

void sct_h5_close(struct sct_h5 *file) {
  sct_h5_check(file, H5Fclose(file->id));
  H5FDunregister(file->driver);
}
