/* libsct-intercept's part in annotations: it gives libsct-annotations its way into libsct, and fits
 * Kokkos's variables to each process, which sct run cannot do for those that a script starts. */
#include "base/objects.h"
#include "hooks/annotations.h"
#include "intercept/process/connection.h"

#include <stdio.h>
#include <stdlib.h>

const struct sct_hooks *sct_intercept_core(void) { return sct_core; }

/* Kokkos before 3.7 reads only the old variable, and later ones complain of it. To search every
 * library would take too long. */
static bool is_old_kokkos(struct sct_object object, void *unused) {
  (void)unused;
  return (!*object.path || strcasestr(basename(object.path), "kokkos")) &&
         sct_object_mentions(object, SCT_OLD_KOKKOS_VARIABLE) &&
         !sct_object_mentions(object, SCT_KOKKOS_VARIABLE);
}

static bool has_tool_flag(int argc, char **argv) {
  static const char flag[] = "--kokkos-tools-lib"; /* and then "s" or "rary" */
  for (int i = 1; i < argc; i++)
    if (argv[i] && strncmp(argv[i], flag, strlen(flag)) == 0) return true;
  return false;
}

/* Kokkos loads only the first tool of a list, and aborts if it is told of two in different ways. */
__attribute__((constructor)) static void fit_kokkos_variables(int argc, char **argv) {
  SCT_KEEP_ERRNO;
  if (sct_names_annotations(getenv(SCT_OLD_KOKKOS_VARIABLE))) unsetenv(SCT_OLD_KOKKOS_VARIABLE);
  const char *tools = getenv(SCT_KOKKOS_VARIABLE);
  const char *ours = tools ? strstr(tools, SCT_ANNOTATIONS_LIBRARY) : NULL;
  if (!ours) return;
  const char *after = ours + strlen(SCT_ANNOTATIONS_LIBRARY);
  if (*after == ';') {
    setenv(SCT_KOKKOS_VARIABLE, after + 1, 1);
  } else if (getenv(SCT_OLD_KOKKOS_VARIABLE) || has_tool_flag(argc, argv)) {
    if (!strchr(tools, ';')) unsetenv(SCT_KOKKOS_VARIABLE);
  } else {
    if (sct_any_object(is_old_kokkos, NULL)) setenv(SCT_OLD_KOKKOS_VARIABLE, tools, 1);
    return;
  }
  if (sct_is_first_rank()) fprintf(stderr, "sct: " SCT_OTHER_TOOL_NOTE "\n", "Kokkos");
}
