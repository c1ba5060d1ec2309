/* Stops the program's alarms for a while, so that the time of a report does not set them off. */
#ifndef SCT_INTERCEPT_PROCESS_ALARMS_H
#define SCT_INTERCEPT_PROCESS_ALARMS_H

/* Stops those of alarm, setitimer and timer_create. Blocking their signals would not do, as any
 * other thread could take them. For one thread at a time, which may be in a signal handler. */
void sct_alarms_hold(void);

/* Each goes on with the time that it had left. */
void sct_alarms_release(void);

#endif
