/* Where a report goes. */
#ifndef SCT_SESSION_OUTPUTS_H
#define SCT_SESSION_OUTPUTS_H

#include "formats/table.h"
#include "hooks/hooks.h"
#include "profile/view.h"
#include "settings/settings.h"

#include <stdio.h>

struct sct_destination {
  const struct sct_settings *settings;
  enum { SCT_TO_SETTINGS, SCT_TO_STREAM, SCT_TO_RUN } kind;
  FILE *stream;         /* the caller's */
  const char *run_file; /* beside the summary of sct run, or NULL */
  bool forked;          /* the process is a child, which shares no file with its parent */
  int outputs;          /* those of the settings' outputs that this view is for */
  bool text_shown;      /* the classic text has gone to stdout */
  char suffix[48];      /* goes before a file's extension, where several processes write */
};

/* See use_message_stream in hooks/program.h. */
void sct_outputs_use_stream(const struct sct_message_stream *stream);

/* Whatever cannot be written gets a message. For the program's own report, the classic text then
 * goes to stdout in its place. Call it under SCT_HARMLESS_WRITES. */
void sct_deliver(struct sct_view view, struct sct_destination *destination);

/* Those of SCT_OUT's `outputs` whose format has one of the `flags` of formats/table.h. */
int sct_outputs_with(int outputs, int flags);

/* Whether the report is that of sct run, or goes to one of those. */
bool sct_destination_has(const struct sct_destination *destination, int flags);

#endif
