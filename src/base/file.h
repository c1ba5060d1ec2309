/* Files that appear whole or not at all. */
#ifndef SCT_BASE_FILE_H
#define SCT_BASE_FILE_H

#include <stdbool.h>
#include <stdio.h>

#define SCT_DEFAULT_NAME "sct-timings"

enum sct_file_mode {
  SCT_FILE_KEEP,   /* an earlier file is renamed after its modification time */
  SCT_FILE_APPEND, /* under a lock; a failure takes the addition back */
};

/* Writes to `out`, which is open on the file `name`. False, with errno set, on failure. */
typedef bool sct_file_filler(FILE *out, const char *name, void *data);

/* False, with errno set, if any step failed or memory ran out; `path` is then as it was. Devices
 * and pipes, such as /dev/stdout, are written to directly. Symbolic links are followed. */
bool sct_file_write(const char *path, enum sct_file_mode mode, sct_file_filler *fill, void *data);

/* The same for a stream that stays open. */
bool sct_stream_write(FILE *out, sct_file_filler *fill, void *data);

/* Puts `bytes` in the place of any earlier file; with `sync` they reach the disk first. Like
 * sct_file_read() it takes none of stdio's locks, which a thread in a signal handler may hold. */
bool sct_file_replace(const char *path, const void *bytes, size_t size, bool sync);

/* False, with errno set, if it is plain already that sct_file_write() would fail. */
bool sct_file_can_write(const char *path);

/* Like strerror. ENXIO stands for a FIFO without a reader. */
const char *sct_file_error(int error);

/* If `path` is a folder, what to append to it for the default name in there, without an extension;
 * otherwise "". A path that ends in a slash is a folder, which is made if need be. */
const char *sct_file_in_folder(const char *path);

/* The whole file plus a NUL, to be freed; NULL, with errno set, on failure or past `limit`. */
char *sct_file_read(const char *path, size_t limit, size_t *size);

/* Like mkdir -p. False, with errno set, on failure. */
bool sct_make_directories(const char *path);

#endif
