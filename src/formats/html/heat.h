/* The rank-by-thread maps of all timers, gathered in one pass and within a fixed number of cells.
 * Where a cell stands for several ranks or threads it holds their maximum, so that no straggler is
 * averaged away. */
#ifndef SCT_FORMATS_HTML_HEAT_H
#define SCT_FORMATS_HTML_HEAT_H

#include "base/json.h"
#include "profile/view.h"

enum sct_heat_layer { SCT_HEAT_TIME, SCT_HEAT_USEFUL, SCT_HEAT_LAYERS };

struct sct_heat {
  const struct sct_profile *profile;
  struct sct_heat_map *maps; /* by path, then layer */
  int cells;                 /* that one map may have */
  const char **hosts;        /* by rank; NULL for a job too large to list */
};

/* False, with errno set, if memory ran out. Free `heat` either way. */
bool sct_heat_gather(struct sct_heat *heat, const struct sct_view *view);
/* Adds a member for each map that the path has. web/types.js describes them. */
void sct_heat_print(const struct sct_heat *heat, int path, struct sct_json *json);
void sct_heat_free(struct sct_heat *heat);

#endif
