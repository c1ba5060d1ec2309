/* Finds CUPTI at run time. */
#ifndef SCT_INTERCEPT_GPU_CUPTI_LIBRARY_H
#define SCT_INTERCEPT_GPU_CUPTI_LIBRARY_H

#include <cupti.h>

/* clang-format off */
#define SCT_CUPTI_FUNCTIONS(X)                                                                     \
  X(GetVersion) X(Subscribe) X(Unsubscribe) X(GetCallbackName) X(EnableCallback)                   \
  X(ActivityRegisterTimestampCallback) X(ActivityRegisterCallbacks) X(ActivityEnable)              \
  X(ActivityDisable) X(ActivityGetNextRecord) X(ActivityGetNumDroppedRecords) X(ActivityFlushAll)  \
  X(GetResultString)
/* clang-format on */

#define SCT_CUPTI_MEMBER(name) __typeof__(cupti##name) *(name);
extern struct sct_cupti { SCT_CUPTI_FUNCTIONS(SCT_CUPTI_MEMBER) } sct_cupti;

/* These return NULL, or why GPU time cannot be measured, in static storage. */
const char *sct_cupti_load(void);
const char *sct_cupti_refusal(const char *function, CUptiResult result);

#define SCT_CUPTI_TRY(name, ...) sct_cupti_refusal("cupti" #name, sct_cupti.name(__VA_ARGS__))

#endif
