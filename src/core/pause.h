/* What sct_pause, sct_resume and MPI_Pcontrol do. core/timers/paused.h says how time is left out.
 */
#ifndef SCT_CORE_PAUSE_H
#define SCT_CORE_PAUSE_H

#include <stdbool.h>

/* For the whole process, from any thread. */
void sct_set_paused(bool paused);

#endif
