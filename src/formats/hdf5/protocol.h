/* What the shared libsct and its helper sct-hdf5 say to each other, over one socket.
 *
 * The helper asks and libsct answers, so neither holds more than one rank at a time. An answer is
 * a list of frames, each a size_t and that many bytes, and ends with an empty frame.
 *
 * The socket is the helper's stderr too. A request starts with a zero byte, which sets it apart
 * from whatever the dynamic loader or HDF5 may print there. */
#ifndef SCT_FORMATS_HDF5_PROTOCOL_H
#define SCT_FORMATS_HDF5_PROTOCOL_H

/* Its arguments are the version of libsct and, if there is one, the name of the file that its
 * stdout is open on. */
#define SCT_H5_HELPER "sct-hdf5"

enum sct_h5_request_kind {
  SCT_H5_SEND_PROFILE,    /* one frame: the packed sums over ranks */
  SCT_H5_SEND_RANKS,      /* a frame for each packed rank */
  SCT_H5_SEND_JSON,       /* the JSON profile, in pieces */
  SCT_H5_SEND_SHORT_JSON, /* the same without the ranks' rows */
  SCT_H5_FINISHED,        /* has no answer */
};

/* Follows the zero byte. */
struct sct_h5_request {
  int kind;
  int error; /* with SCT_H5_FINISHED: an errno value, or 0 */
};

#endif
