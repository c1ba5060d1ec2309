/* The samples of all timers by executable and library: all that a stripped program tells. */
#include "profile/owners.h"
#include "report/source.h"

#include <string.h>

/* Shares of the run. The summary has this table only if a library takes NOTABLE_LIBRARY, unless
 * that is the largest one and the program's own. */
static const double NOTABLE_LIBRARY = 0.1, LEAST_SHARE = 0.02;

static const struct sct_column share = {"share", "Share", SCT_IN_PERCENT,
                                        .help = "Of the run, in its own code, for the mean rank."},
                               seconds = {"time", "Time", SCT_IN_SECONDS,
                                          .help = "Of the mean rank.", SCT_COMPARED};

struct library {
  const char *name;
  double seconds, samples;
};

static int longest_first(const void *left, const void *right) {
  const struct library *a = left, *b = right;
  int order = SCT_ORDER(b->seconds, a->seconds);
  return order ? order : strcmp(a->name, b->name);
}

static void fill(struct sct_table *table, const struct sct_source *source) {
  SCT_ARRAY(struct library) all = {0};
  struct sct_names names = {0};
  SCT_EACH (path, source->timers) {
    double scale = sct_function_scale(source->profile, *path);
    SCT_EACH (detail, (*path)->details) {
      if (detail->kind != SCT_LIBRARY || !detail->code.name) continue;
      const char *name = sct_owner_of_object(detail->code.object) == SCT_LIBSCT_CODE
                             ? sct_measuring
                             : detail->code.name;
      size_t index = (size_t)sct_names_add(&names, name);
      struct library *library = index < all.count ? &all.at[index] : SCT_PUSH(all);
      /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list with elements has memory. */
      library->name = name;
      library->seconds += scale * detail->time.all.sum / source->ranks;
      library->samples += (double)detail->calls;
    }
  }
  SCT_SORT(all, longest_first);
  bool is_news = false;
  SCT_EACH (library, all)
    is_news |= library->seconds >= NOTABLE_LIBRARY * source->length &&
               (library > all.at || sct_owner_of_object(library->name) != SCT_OWN_CODE);
  SCT_EACH (library, all) {
    double part = library->seconds / source->length;
    sct_add_row(table, -1, library->name, is_news && part >= LEAST_SHARE ? SCT_ALWAYS : 0)
        ->uncertainty = 1 / sqrt(fmax(1, library->samples));
    sct_put(table, share, part);
    sct_put(table, seconds, library->seconds);
  }
  table->exhaustive = all.count;
  sct_names_free(&names);
  free(all.at);
}

const struct sct_table_type sct_libraries_table = {"libraries", "Samples by library", SCT_IN_LINE,
                                                   fill};
