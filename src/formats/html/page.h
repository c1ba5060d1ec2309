/* The page is a template, in which a report stands as JSON. The scripts of web/ draw it, and
 * web/types.js describes the data. */
#ifndef SCT_FORMATS_HTML_PAGE_H
#define SCT_FORMATS_HTML_PAGE_H

#include "formats/json/write_parts.h"
#include "profile/profile.h"
#include "profile/view.h"
#include "report/report.h"

/* Made by embed.sh. */
extern const char sct_page_template[];

/* Between these two, the caller may add members to the page's data. */
struct sct_json sct_page_begin(const struct sct_report *report, FILE *out);
void sct_page_end(struct sct_json *json);

/* Rounded to more digits than a page shows, which halves its size. */
void sct_page_number(struct sct_json *json, const char *key, double number);

/* By path, whether it gets plots. To be freed. */
bool *sct_plotted_paths(const struct sct_profile *profile);

/* Adds the member "history" if the path has one. `origin` is sct_run_origin(). */
void sct_page_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path, double origin, bool plotted);

/* These add the members "traffic" and "timeline", if the profile has them to show. */
void sct_page_traffic(struct sct_json *json, const struct sct_profile *profile);
void sct_page_timeline(struct sct_json *json, const struct sct_profile *profile);

/* The rank-by-thread maps of all timers, gathered in one pass and within a fixed number of cells.
 * Where a cell stands for several ranks or threads it holds their maximum, so that no straggler is
 * averaged away. */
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
