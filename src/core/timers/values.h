/* Reading and deleting timers while the program runs: the work of sct_val, sct_last_dt, sct_event
 * and sct_del_timer. Each checks its handle. */
#ifndef SCT_CORE_TIMERS_VALUES_H
#define SCT_CORE_TIMERS_VALUES_H

double sct_timer_seconds(int timer);
double sct_timer_last_call(int timer);
double sct_timer_counter(int timer, const char *event);
void sct_timer_delete(int timer);

#endif
