/* For a PAPI that was built without a shared library. */
#include "sources/events/papi_library.h"

#include <stddef.h>

const char *sct_papi_load(struct sct_papi_library *papi) {
#define TAKE(name) papi->name = PAPI_##name;
  SCT_PAPI_FUNCTIONS(TAKE)
  return NULL;
}
