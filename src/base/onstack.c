#include "base/onstack.h"

#include "config.h"

#include "base/guard.h"
#include "base/signal_frame.h"
#include "base/signal_stack.h"

#include <stdatomic.h>
#include <string.h>

typedef void handler_function(int signal, siginfo_t *info, void *context);

/* What the relay's own action replaces of the program's. */
struct relayed {
  handler_function *handler;
  uint64_t mask;
  int flags;
};

static struct {
  handler_function *_Atomic handler;
  _Atomic uint64_t mask;
  atomic_int flags;
} programs[NSIG];

static _Thread_local volatile struct sct_masked_wait present_wait SCT_TLS_MODEL;

/* The part of a set that the kernel has. */
SCT_FRAME_INLINE uint64_t bits_of(const void *set) {
  typedef uint64_t __attribute__((may_alias)) word;
  return *(const word *)set;
}

/* The context has the mask from before the wait. Only a wait lets a signal through that this
 * blocks. Any other has ended the wait if it is the first, and the call has failed of it. */
SCT_FRAME_INLINE uint64_t mask_for_handler(int signal, const ucontext_t *context) {
  uint64_t mask = bits_of(&context->uc_sigmask);
  if (present_wait.is_noted) {
    bool is_first = !present_wait.has_met_handler;
    present_wait.has_met_handler = true;
    if (mask & SCT_SIGNAL_BIT(signal) || (is_first && sct_interrupted_result(context) == -EINTR))
      mask = present_wait.mask;
  }
  return mask | programs[signal].mask |
         (programs[signal].flags & SA_NODEFER ? 0 : SCT_SIGNAL_BIT(signal));
}

/* NOLINTBEGIN(performance-no-int-to-ptr): the kernel gives the stack pointer as a number. */

/* Copies a frame from the spare stack to where the kernel would have put it, and returns how far
 * that is. If that stack is full, the fault kills the process with SIGSEGV, as the kernel would
 * have. */
__attribute__((no_sanitize_address)) static intptr_t move_frame(uintptr_t frame,
                                                                const ucontext_t *context) {
  uintptr_t top = sct_spare_stack_top(frame), interrupted = sct_interrupted_stack(context);
  uintptr_t new_top = sct_programs_stack_top(interrupted);
  if (!new_top) new_top = interrupted - SCT_RED_ZONE;
  intptr_t distance = (intptr_t)(new_top / SCT_FRAME_ALIGNMENT * SCT_FRAME_ALIGNMENT - top);
  /* Not with memcpy, which a sanitizer would check. Downwards, to hit a guard page first. */
  for (uintptr_t at = top - sizeof at; at >= frame; at -= sizeof at)
    *(volatile uintptr_t *)(at + distance) = *(const uintptr_t *)at;
  sct_frame_moved((ucontext_t *)((uintptr_t)context + distance), distance);
  return distance;
}

/* NOLINTEND(performance-no-int-to-ptr) */

/* How the kernel has entered the calling function. */
#define OWN_ENTRY(signal, info, context)                                                           \
  ((struct sct_handler_entry){.frame =                                                             \
                                  sct_frame_start(__builtin_return_address(0), info, context),     \
                              .info = (uintptr_t)(info),                                           \
                              .context = (uintptr_t)(context),                                     \
                              .return_address = (uintptr_t)__builtin_return_address(0),            \
                              .signal = (signal)})

SCT_FRAME_INLINE void enter_handler(struct sct_handler_entry *entry, const ucontext_t *context) {
  uint64_t mask = mask_for_handler(entry->signal, context);
  entry->handler = (uintptr_t)programs[entry->signal].handler;
  entry->mask = programs[entry->signal].flags & SA_ONSTACK ? &mask : NULL;
  sct_enter_handler(entry);
}

/* The kernel lets no thread change the alternate stack that it is running on. So this is entered
 * like a handler, once the frame has moved. */
__attribute__((no_sanitize_address)) static void hand_back_and_enter(int signal, siginfo_t *info,
                                                                     void *context) {
  sct_signal_stack_hand_back();
  struct sct_handler_entry entry = OWN_ENTRY(signal, info, context);
  enter_handler(&entry, context);
}

/* It leaves no frame of its own behind. So the handler may return, jump out, switch to another
 * coroutine or print a backtrace. For SA_ONSTACK it runs with all signals blocked, as another
 * handler must not start on the spare stack, and then sets the mask that the kernel would have. */
__attribute__((no_sanitize_address)) static void relay(int signal, siginfo_t *info, void *context) {
  struct sct_handler_entry entry = OWN_ENTRY(signal, info, context);
  if (!entry.frame) {
    programs[signal].handler(signal, info, context);
    return;
  }
  sct_signal_stack_disown(&((ucontext_t *)context)->uc_stack);
  bool has_switched =
      sct_spare_stack_top(entry.frame) && !sct_spare_stack_top(sct_interrupted_stack(context));
  /* While the spare stack is lent, a handler must run on the stack that the kernel names. So it
   * stays here, or else the kernel gets the program's own stack back. */
  bool is_lent = sct_signal_stacks_are_lent();
  if (!has_switched || (is_lent && !sct_program_has_signal_stack())) enter_handler(&entry, context);
  intptr_t distance = move_frame(entry.frame, context);
  entry.frame += distance;
  entry.info += distance;
  entry.context += distance;
  if (!is_lent) enter_handler(&entry, context);
  sct_signal_stack_announce_loss();
  entry.handler = (uintptr_t)hand_back_and_enter;
  sct_enter_handler(&entry);
}

const ucontext_t *sct_onstack_sampled_context(const ucontext_t *context) {
  for (uintptr_t below; (below = sct_context_being_entered(context, (uintptr_t)relay));)
    context = (const ucontext_t *)below; /* NOLINT(performance-no-int-to-ptr): from a register */
  return context;
}

static bool needs_relay(const struct sigaction *action) {
  return action->sa_handler != SIG_DFL && action->sa_handler != SIG_IGN &&
         action->sa_sigaction != relay;
}

static const uint64_t UNBLOCKABLE = SCT_SIGNAL_BIT(SIGKILL) | SCT_SIGNAL_BIT(SIGSTOP);

static bool is_signal(int signal) { return signal > 0 && signal < NSIG; }

static struct relayed relayed_for(int signal) {
  return (struct relayed){programs[signal].handler, programs[signal].mask, programs[signal].flags};
}

static void hide_relay(struct sigaction *action, struct relayed behind) {
  /* SA_RESETHAND takes the handler away, and leaves the rest of the action. */
  const int of_reset_relay = (int)(SA_RESETHAND | SA_SIGINFO);
  bool was_reset = action->sa_handler == SIG_DFL && behind.flags & SA_RESETHAND &&
                   (action->sa_flags & of_reset_relay) == of_reset_relay;
  if (action->sa_sigaction != relay && !was_reset) return;
  if (!was_reset) action->sa_sigaction = behind.handler;
  memcpy(&action->sa_mask, &behind.mask, sizeof behind.mask);
  if (!(behind.flags & SA_SIGINFO)) action->sa_flags &= ~SA_SIGINFO;
}

int sct_onstack_sigaction(__typeof__(sigaction) *real, int signal, const struct sigaction *action,
                          struct sigaction *old) {
  if (!is_signal(signal)) return real(signal, action, old);
  struct relayed before = relayed_for(signal);
  struct sigaction ours;
  bool has_handler = action && needs_relay(action);
  if (has_handler && !sct_signal_stacks_are_enabled()) {
    sct_signal_stack_give_up(); /* a child has inherited one */
  } else if (has_handler) {
    programs[signal].mask = bits_of(&action->sa_mask) & ~UNBLOCKABLE;
    programs[signal].flags = action->sa_flags;
    programs[signal].handler = action->sa_sigaction;
    ours = *action;
    ours.sa_sigaction = relay;
    ours.sa_flags |= SA_SIGINFO;
    /* Not with sigfillset, which leaves out the sampler's signal. */
    if (ours.sa_flags & SA_ONSTACK) memset(&ours.sa_mask, 0xff, sizeof ours.sa_mask);
    action = &ours;
  }
  int result = real(signal, action, old);
  if (result == 0 && old) hide_relay(old, before);
  return result;
}

void sct_onstack_hide(int signal, struct sigaction *action) {
  if (is_signal(signal)) hide_relay(action, relayed_for(signal));
}

void sct_onstack_adopt(__typeof__(sigaction) *real, int signal) {
  SCT_KEEP_ERRNO;
  struct sigaction action;
  if (real(signal, NULL, &action) == 0 && needs_relay(&action))
    sct_onstack_sigaction(real, signal, &action, NULL);
}

struct sct_masked_wait sct_onstack_begin_wait(const void *mask) {
  struct sct_masked_wait outer = present_wait;
  present_wait = (struct sct_masked_wait){.mask = mask ? bits_of(mask) : 0, .is_noted = mask};
  return outer;
}

void sct_onstack_end_wait(const struct sct_masked_wait *outer) { present_wait = *outer; }
