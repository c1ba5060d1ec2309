/* A thread that sleeps between polls that find nothing is waiting, as if inside MPI. */
#ifndef SCT_CORE_POLLING_H
#define SCT_CORE_POLLING_H

#include "hooks/hooks.h"

/* The hook enter_poll. */
enum sct_thread_state sct_observe_enter_poll(bool after_miss);

#endif
