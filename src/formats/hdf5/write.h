/* The HDF5 writer, for a process that has only a copy of the view. */
#ifndef SCT_FORMATS_HDF5_WRITE_H
#define SCT_FORMATS_HDF5_WRITE_H

#include "formats/table.h"

/* As sct_write_hdf5, but the JSON profile that the file embeds comes from `write_json`. */
bool sct_write_hdf5_with(sct_write *write_json, const struct sct_view *view, FILE *out,
                         const char *name);

#endif
