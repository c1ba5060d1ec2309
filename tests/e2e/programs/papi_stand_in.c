/* A PAPI for a machine that we may not have: it has two presets, and a RAPL event of type double.
 * Each read gains 1000 of a preset and 0.25 joules. */
#include <papi.h>
#include <stdlib.h>
#include <string.h>

enum { CYCLES, JOULES };

static int started;
static _Thread_local int reads[2];

int PAPI_library_init(int version) { return started = version; }
int PAPI_is_initialized(void) { return started ? PAPI_LOW_LEVEL_INITED : 0; }
int PAPI_thread_init(unsigned long (*id)(void)) { return id ? PAPI_OK : PAPI_EINVAL; }
int PAPI_unregister_thread(void) { return PAPI_OK; }
char *PAPI_strerror(int status) { return status ? "failure" : "success"; }
int PAPI_enum_event(int *code, int how) { return PAPI_ENOEVNT; }
int PAPI_enum_cmp_event(int *code, int how, int component) { return PAPI_ENOEVNT; }

int PAPI_event_name_to_code(const char *name, int *code) {
  *code = strstr("PAPI_TOT_CYC PAPI_BR_INS", name) ? CYCLES : JOULES;
  /* A processor that has these presets instead. */
  const char *flops = getenv("STAND_IN_FLOPS");
  if (flops) *code = strstr(flops, name) ? CYCLES : JOULES;
  return *code == CYCLES || strncmp(name, "rapl:::", 7) == 0 ? PAPI_OK : PAPI_ENOEVNT;
}

int PAPI_get_event_component(int code) { return code; }

const PAPI_component_info_t *PAPI_get_component_info(int component) {
  static const PAPI_component_info_t all[] = {{.name = "perf_event"}, {.name = "rapl"}};
  return &all[component];
}

int PAPI_get_event_info(int code, PAPI_event_info_t *info) {
  info->data_type = code == JOULES ? PAPI_DATATYPE_FP64 : PAPI_DATATYPE_INT64;
  return PAPI_OK;
}

/* A set holds one event. */
static _Thread_local int sets, code_of[64];

int PAPI_create_eventset(int *set) {
  *set = sets++;
  return PAPI_OK;
}

int PAPI_add_event(int set, int code) {
  code_of[set] = code;
  return PAPI_OK;
}

int PAPI_read(int set, long long *values) {
  int count = ++reads[code_of[set]];
  double joules = 0.25 * count;
  *values = 1000LL * count;
  if (code_of[set] == JOULES) memcpy(values, &joules, sizeof joules);
  return PAPI_OK;
}

int PAPI_start(int set) { return PAPI_OK; }
int PAPI_stop(int set, long long *values) { return PAPI_OK; }
int PAPI_cleanup_eventset(int set) { return PAPI_OK; }
int PAPI_destroy_eventset(int *set) { return PAPI_OK; }
int PAPI_assign_eventset_component(int set, int component) { return PAPI_OK; }
int PAPI_set_multiplex(int set) { return PAPI_ENOSUPP; }
