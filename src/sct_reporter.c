/* The report calls of sct.h. They belong to api/, but ICON's build looks for this file here. */
#include "sct.h"

#include "session/report.h"

void sct_report(int proc_choice, int thread_choice, int sp_merging) {
  sct_single_report(SCT_SELECT_ALL, proc_choice, thread_choice, sp_merging);
}

void sct_single_report(int timer, int proc_choice, int thread_choice, int sp_merging) {
  sct_make_report((struct sct_report_request){timer, proc_choice, thread_choice, sp_merging,
                                              .destination = {.kind = SCT_TO_SETTINGS}});
}

void sct_stream_report(FILE *stream, int timer, int proc_choice, int thread_choice,
                       int sp_merging) {
  sct_make_report((struct sct_report_request){
      timer, proc_choice, thread_choice, sp_merging,
      .destination = {.kind = SCT_TO_STREAM, .stream = stream ? stream : stdout}});
}
