/* What a wrapped name leads to.
 *
 * A name that we wrap is not always the function that we mean: a library may have a dprintf of its
 * own, or an MPI_Bcast that is a stub. So the exported name is only a jump, which leaves every
 * argument and the return address as they are. It leads to the wrapper where the call is meant for
 * the function that the wrapper knows, and otherwise to where it would have gone without us. */
#ifndef SCT_INTERCEPT_PROCESS_GATE_H
#define SCT_INTERCEPT_PROCESS_GATE_H

#include "intercept/process/connection.h"

#include <stdatomic.h>
#include <stddef.h>

struct sct_gate;

/* Returns where this call is to go. It sets the gate's `next` before it returns the wrapper, and
 * its `target` if the answer holds for all later calls. `arguments` are its first two words. */
typedef void *sct_gate_chooser(struct sct_gate *gate, const void *caller, void *const *arguments);

struct sct_gate {
  void *_Atomic target; /* gate.c relies on the places of the first two */
  sct_gate_chooser *choose;
  const char *name;
  void *wrapper;
  void *_Atomic next; /* to which the wrapper passes the call on */
  void *_Atomic kept; /* for the chooser's own use */
};

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of declarations. */

/* SCT_GATE_JUMP goes to the target. SCT_GATE_ASK, the first target, hands the gate to gate.c. */
#if defined __x86_64__
#define SCT_HAS_GATES 1
#ifdef __CET__
#define SCT_GATE_LANDING "endbr64\n"
#else
#define SCT_GATE_LANDING
#endif
#define SCT_GATE_JUMP(gate) "jmp *" gate "(%rip)\n"
#define SCT_GATE_ASK(gate) "lea " gate "(%rip), %r11\n jmp sct_gate_ask\n"
#elif defined __aarch64__
#define SCT_HAS_GATES 1
#define SCT_GATE_LANDING "hint 34\n" /* bti c */
#define SCT_GATE_JUMP(gate)                                                                        \
  "adrp x16, " gate "\n add x16, x16, :lo12:" gate "\n ldar x17, [x16]\n br x17\n"
#define SCT_GATE_ASK(gate) "b sct_gate_ask\n"
#else
#define SCT_HAS_GATES 0
#endif

#if SCT_HAS_GATES

#define SCT_GATE_FUNCTION(name, code)                                                              \
  ".pushsection .text\n .p2align 4\n .globl " name "\n .type " name ", %function\n" name ":\n"     \
  ".cfi_startproc\n" code ".cfi_endproc\n .size " name ", . - " name "\n .popsection\n"
#define SCT_GATE_EXPORT(name)                                                                      \
  __asm__(SCT_GATE_FUNCTION(                                                                       \
      #name, SCT_GATE_LANDING SCT_GATE_JUMP(                                                       \
                 "sct_gate_" #name) ".globl sct_first_" #name "\n .hidden sct_first_" #name        \
                                    "\n sct_first_" #name                                          \
                                    ":\n" SCT_GATE_LANDING SCT_GATE_ASK("sct_gate_" #name)));      \
  void sct_first_##name(void) SCT_HIDDEN
#define SCT_GATE_FIRST_TARGET(name) (void *)sct_first_##name

static inline void *sct_gate_next(struct sct_gate *gate) {
  return atomic_load_explicit(&gate->next, memory_order_relaxed);
}

#else

/* On other processors the name is the wrapper itself, whatever the next definition is. */
#define SCT_GATE_EXPORT(name)                                                                      \
  SCT_EXPORT __typeof__(sct_wrapped_##name) sct_exported_##name __asm__(#name)                     \
      __attribute__((alias("sct_wrapped_" #name)))
#define SCT_GATE_FIRST_TARGET(name) NULL

static inline void *sct_gate_next(struct sct_gate *gate) {
  void *chosen = gate->next ? gate->wrapper : gate->choose(gate, NULL, NULL);
  return chosen == gate->wrapper ? gate->next : chosen;
}

#endif

/* The head of the wrapper of `name`. In C it is called sct_wrapped_NAME, because the system's
 * headers turn many names into macros, inline functions or their 64-bit forms. */
#define SCT_GATE(chooser, type, name, parameters)                                                  \
  static type sct_wrapped_##name parameters;                                                       \
  SCT_GATE_EXPORT(name);                                                                           \
  __attribute__((used)) SCT_HIDDEN struct sct_gate sct_gate_##name = {                             \
      SCT_GATE_FIRST_TARGET(name), chooser, #name, (void *)sct_wrapped_##name, NULL, NULL};        \
  static type sct_wrapped_##name parameters

/* In the wrapper of `name`: the function to pass the call on to. */
#define SCT_NEXT(name) ((__typeof__(&sct_wrapped_##name))sct_gate_next(&sct_gate_##name))

/* Holds the wrapper of `name` to the declaration in the library's header. */
#define SCT_SAME_TYPE(name)                                                                        \
  _Static_assert(__builtin_types_compatible_p(__typeof__(name), __typeof__(sct_wrapped_##name)),   \
                 #name " has another type")

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
