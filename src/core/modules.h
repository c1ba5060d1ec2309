/* The parts of the core that have a life of their own. A new one is a row in modules.c. */
#ifndef SCT_CORE_MODULES_H
#define SCT_CORE_MODULES_H

#include "core/capture/state.h"

/* Any of these may be NULL. */
struct sct_module {
  /* On the thread itself, under sct_registry_lock; the last after that is released. */
  void (*begin_thread)(struct sct_thread *self);
  void (*end_thread)(struct sct_thread *self);
  void (*release_thread)(void);
  /* For sct_reset_all and in the child of a fork, before the timers are reset. */
  void (*reset)(void);
  /* In that child, which has only the calling thread. */
  void (*forked)(void);
  /* For sct_finalize: `stop` ends what runs beside the program, and then `clear` forgets the run,
   * under sct_registry_lock. */
  void (*stop)(void);
  void (*clear)(void);
  /* After the timers' rows have been taken. */
  void (*capture)(struct sct_capture_state *capture);
};

extern const struct sct_module sct_modules[], *const sct_modules_end;

/* Those that take part in `step`, in the table's order. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a declarator and a member. */
#define SCT_EACH_MODULE(module, step)                                                              \
  for (const struct sct_module *module = sct_modules; (module) < sct_modules_end; (module)++)      \
    if ((module)->step)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
