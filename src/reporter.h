/* What the rest of libsct needs of the reporter. */
#ifndef SCT_REPORTER_H
#define SCT_REPORTER_H

/* See program_report in hooks.h. */
void sct_report_whole_run(const char *file);

/* In the child of a fork, where another thread's report will never end. */
void sct_reporter_forked(void);

#endif
