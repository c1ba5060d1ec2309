/* Finds CUPTI at run time, and knows how its versions differ. */
#ifndef SCT_INTERCEPT_GPU_CUPTI_LIBRARY_H
#define SCT_INTERCEPT_GPU_CUPTI_LIBRARY_H

#include "intercept/process/connection.h"

#include <cupti.h>
#include <fenv.h>

/* clang-format off */
#define SCT_CUPTI_FUNCTIONS(X)                                                                     \
  X(GetVersion) X(Subscribe) X(Unsubscribe) X(GetCallbackName) X(EnableCallback)                   \
  X(ActivityRegisterTimestampCallback) X(ActivityRegisterCallbacks) X(ActivityEnable)              \
  X(ActivityDisable) X(ActivityGetNextRecord) X(ActivityGetNumDroppedRecords) X(ActivityFlushAll)  \
  X(ActivitySetAttribute) X(GetResultString)
/* clang-format on */

#define SCT_CUPTI_MEMBER(name) __typeof__(cupti##name) *(name);
extern struct sct_cupti {
  SCT_CUPTI_FUNCTIONS(SCT_CUPTI_MEMBER)
  uint32_t version;
} sct_cupti;

/* CUPTI's numbers for the releases of CUDA. From 13 on they are xxyyzz, for update zz of xx.yy. */
enum {
  SCT_CUPTI_11_6 = 17,
  SCT_CUPTI_12_4 = 22,
  SCT_CUPTI_12_9 = 27,
  SCT_CUPTI_13_0 = 130000,
  SCT_CUPTI_13_2 = 130200,
  /* The last update of the newest release whose headers we have seen. */
  SCT_CUPTI_NEWEST_KNOWN =
      (CUPTI_API_VERSION > SCT_CUPTI_13_2 ? CUPTI_API_VERSION : SCT_CUPTI_13_2) / 100 * 100 + 99
};

/* The CUPTI that is loaded may have these although the headers lack them. */
enum { SCT_CUPTI_STATE_DOMAIN = 6, SCT_CUPTI_FATAL_ERROR = 1, SCT_CUPTI_BUFFER_PER_THREAD = 9 };
#if CUPTI_API_VERSION >= 22
_Static_assert((int)SCT_CUPTI_STATE_DOMAIN == (int)CUPTI_CB_DOMAIN_STATE &&
                   (int)SCT_CUPTI_FATAL_ERROR == (int)CUPTI_CBID_STATE_FATAL_ERROR &&
                   (int)SCT_CUPTI_BUFFER_PER_THREAD ==
                       (int)CUPTI_ACTIVITY_ATTR_PER_THREAD_ACTIVITY_BUFFER,
               "this CUPTI has renumbered its constants; configure with --without-cuda");
#endif

/* These return NULL, or why GPU time cannot be measured, in static storage. `driver_version` is as
 * cuDriverGetVersion gives it. */
const char *sct_cupti_load(int driver_version);
const char *sct_cupti_refusal(const char *function, CUptiResult result);

#define SCT_CUPTI_TRY(name, ...) sct_cupti_refusal("cupti" #name, sct_cupti.name(__VA_ARGS__))

/* CUPTI computes with floating point, where the program may trap or read the flags. When the block
 * ends, the program has them and errno back. */
#define SCT_CUPTI_GUARD                                                                            \
  SCT_KEEP_ERRNO;                                                                                  \
  __attribute__((cleanup(fesetenv))) fenv_t programs_;                                             \
  fegetenv(&programs_);                                                                            \
  fesetenv(FE_DFL_ENV)

#endif
