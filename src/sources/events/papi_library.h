/* The way to PAPI's functions, from papi_loaded.c or papi_linked.c. */
#ifndef SCT_SOURCES_EVENTS_PAPI_LIBRARY_H
#define SCT_SOURCES_EVENTS_PAPI_LIBRARY_H

#include <papi.h>

/* clang-format off */
#define SCT_PAPI_FUNCTIONS(X)                                                                      \
  X(add_event) X(assign_eventset_component) X(cleanup_eventset) X(create_eventset)                 \
  X(destroy_eventset) X(enum_cmp_event) X(enum_event) X(event_name_to_code) X(get_component_info)  \
  X(get_event_component) X(get_event_info) X(is_initialized) X(library_init) X(read)               \
  X(set_multiplex) X(start) X(stop) X(strerror) X(thread_init) X(unregister_thread)
/* clang-format on */

struct sct_papi_library {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the argument is a declarator. */
#define SCT_PAPI_MEMBER(name) __typeof__(PAPI_##name) *name;
  SCT_PAPI_FUNCTIONS(SCT_PAPI_MEMBER)
};

/* Called once. Returns NULL, or why there is no PAPI. */
const char *sct_papi_load(struct sct_papi_library *papi);

#endif
