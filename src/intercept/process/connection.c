#include "intercept/process/connection.h"

const struct sct_hooks *_Atomic sct_core;
_Thread_local int sct_call_depth SCT_TLS_MODEL;
