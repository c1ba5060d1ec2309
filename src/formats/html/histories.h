/* The histories of the timers on the report page. Only as many get plots as fit into a fixed amount
 * of data, the longest first. */
#ifndef SCT_FORMATS_HTML_HISTORIES_H
#define SCT_FORMATS_HTML_HISTORIES_H

#include "base/json.h"
#include "profile/profile.h"

/* By path, whether it gets plots. To be freed. */
bool *sct_plotted_paths(const struct sct_profile *profile);

/* Adds the member "history" if the path has one. `origin` is sct_run_origin(). */
void sct_page_history(struct sct_json *json, const struct sct_profile *profile,
                      const struct sct_path *path, double origin, bool plotted);

#endif
