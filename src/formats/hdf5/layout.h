/* The names in an HDF5 file, which its writer and its reader share. See doc/formats.md. */
#ifndef SCT_FORMATS_HDF5_LAYOUT_H
#define SCT_FORMATS_HDF5_LAYOUT_H

/* SCT 1.0's. */
#define SCT_H5_RANK_COUNT "number of MPI tasks"
#define SCT_H5_THREAD_COUNT "number of OpenMP threads"
#define SCT_H5_HOSTS "hosts"
#define SCT_H5_INTERNAL "sct_internal_attributes"
#define SCT_H5_MODE "sct program mode"
#define SCT_H5_START "sct start time"
#define SCT_H5_STOP "sct stop time"
#define SCT_H5_ATTRIBUTES "report_attributes"
#define SCT_H5_NAMES "timer_names"
#define SCT_H5_TIME "time"
#define SCT_H5_SUM "timer_tsum"
#define SCT_H5_CALLS "timer_cnum"
#define SCT_H5_MIN "timer_tmin"
#define SCT_H5_MAX "timer_tmax"
#define SCT_H5_EVENTS "eventcounter"
#define SCT_H5_RATE " (rate)"

/* Ours. None is in the root group, where scripts take every unknown group for a context. */
enum { SCT_H5_FORMAT_VERSION = 1 };
#define SCT_H5_VERSION "sct format version"
#define SCT_H5_PROFILE "profile"
#define SCT_H5_TRUE_NAME "name"
#define SCT_H5_LOWEST_RANK "lowest rank"
#define SCT_H5_RANKS "ranks"
#define SCT_H5_EFFICIENCY "efficiency"

#endif
