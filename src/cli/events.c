/* sct events: tries each event, since PAPI also lists those that a virtual machine cannot count. */
#include "sources/events/events.h"

#include "base/text.h"
#include "cli/command.h"

#include <string.h>

static const char usage[] =
    "Usage: sct events [EVENT]...\n"
    "List the events that really count on this machine, for SCT_EVENT_LIST and sct run -e.\n"
    "Given names, say whether these count together; the exit status is 1 if one does not.\n";

struct event {
  char *name, *meaning;
};
typedef SCT_ARRAY(struct event) events;

static void keep(const char *name, const char *meaning, void *all) {
  *SCT_PUSH(*(events *)all) = (struct event){sct_copy(name), sct_copy(meaning)};
}

static void explain_no_hardware(const char *papi_says) {
  char *text = sct_format(
      "No hardware event counts here. %s%s%s%s sct_count() gives rates on any machine.",
      papi_says ? "PAPI: " : "", papi_says ? papi_says : "", papi_says ? ". " : "",
      sct_counters_forbidden()
          ? "kernel.perf_event_paranoid is above 2, which forbids counting."
          : "Virtual machines often have no counters, and PAPI may be older than the processor.");
  sct_text_wrap(stdout, text, 100);
  putchar('\n');
  free(text);
}

static int list_all(void) {
  events all = {0};
  const char *trouble = sct_events_list(keep, &all);
  bool any = false, presets = false;
  SCT_EACH (event, all) {
    sct_events_clear();
    if (!sct_events_add(event->name)) {
      printf(*event->meaning ? "%-28s %s\n" : "%s%s\n", event->name, event->meaning);
      any = true;
      presets |= strncmp(event->name, "PAPI_", 5) == 0;
    }
    free(event->name);
    free(event->meaning);
  }
  free(all.at);
  if (any && !presets) putchar('\n');
  if (!presets) explain_no_hardware(trouble);
  return 0;
}

int sct_command_events(int argc, char **argv) {
  sct_next_option(argc, argv, "", (struct option[]){{0}}, usage);
  if (optind == argc) return list_all();
  int status = 0;
  for (int i = optind; i < argc; i++) {
    for (char *rest = argv[i], *name; rest && (name = sct_next_event_name(&rest));) {
      const char *failure = sct_events_add(name);
      printf("%-28s %s%s\n", name, failure ? "does not count: " : "counts", failure ? failure : "");
      status |= failure != NULL;
    }
  }
  if (sct_events_multiplexed())
    puts("They outnumber the processor's counters, so they take turns and give estimates.");
  return status;
}
