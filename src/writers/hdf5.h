/* The HDF5 writer, for a process that has only a copy of the view. */
#ifndef SCT_WRITERS_HDF5_H
#define SCT_WRITERS_HDF5_H

#include "writers/writer.h"

/* As sct_write_hdf5, but the JSON profile that the file embeds comes from `write_json`. */
bool sct_write_hdf5_with(sct_write *write_json, const struct sct_view *view, FILE *out,
                         const char *name);

#endif
