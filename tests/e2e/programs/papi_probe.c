/* Succeeds if PAPI can start the event that is its argument. */
#include <papi.h>

int main(int argc, char **argv) {
  int set = PAPI_NULL;
  return PAPI_library_init(PAPI_VER_CURRENT) != PAPI_VER_CURRENT || PAPI_create_eventset(&set) ||
         PAPI_add_named_event(set, argv[argc - 1]) || PAPI_start(set);
}
