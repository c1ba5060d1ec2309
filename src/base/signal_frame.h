/* How Linux enters a signal handler on each processor. The kernel pushes a frame with the
 * interrupted state, and restores whichever frame the stack pointer is at when the handler returns.
 * So a frame can be moved to another stack. All of this is inline, and calls no library: a call
 * that the loader has yet to bind would take kilobytes of a stack that may be small. */
#ifndef SCT_BASE_SIGNAL_FRAME_H
#define SCT_BASE_SIGNAL_FRAME_H

#include "base/system_calls.h"

#include <stdbool.h>
#include <ucontext.h>

#define SCT_FRAME_INLINE static inline __attribute__((always_inline, no_sanitize_address))

/* What a handler is entered with. `mask` is in the kernel's form, where bit n - 1 stands for signal
 * n, or NULL to keep the present one. */
struct sct_handler_entry {
  uintptr_t handler, frame, info, context, return_address;
  int signal;
  const uint64_t *mask;
};

/* What the system call rt_sigaction takes for a struct sigaction, on the processors below. */
struct sct_kernel_action {
  void (*handler)(int signal, siginfo_t *info, void *context);
  unsigned long flags;
  void (*restorer)(void);
  uint64_t mask;
};

/* The one that glibc keeps for cancelling threads: see sources/cpu_timer.h. */
enum { SCT_SAMPLE_SIGNAL = 32 };

/* Frames move by multiples of this, which the saved vector registers need. */
enum { SCT_FRAME_ALIGNMENT = 64 };

#if defined __GLIBC__ && defined __x86_64__ && defined __LP64__

enum { SCT_KNOWS_SIGNAL_FRAMES = true, SCT_RED_ZONE = 128 };

SCT_FRAME_INLINE uintptr_t sct_interrupted_code(const ucontext_t *context) {
  return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

SCT_FRAME_INLINE uintptr_t sct_interrupted_stack(const ucontext_t *context) {
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

/* Of the system call that has just ended, if one has. */
SCT_FRAME_INLINE long sct_interrupted_result(const ucontext_t *context) {
  return context->uc_mcontext.gregs[REG_RAX];
}

/* The lowest address of the frame, or 0 if the handler was called by other code and not by the
 * kernel. Then it does not return to the two instructions that make the call rt_sigreturn. */
SCT_FRAME_INLINE uintptr_t sct_frame_start(const void *return_address, const siginfo_t *info,
                                           const ucontext_t *context) {
  (void)info;
  const char *code = return_address, *expected = "\x48\xc7\xc0\x0f\0\0\0\x0f\x05";
  for (int i = 0; i < 9; i++)
    if (code[i] != expected[i]) return 0;
  return (uintptr_t)context - sizeof(void *);
}

/* Mends the pointers that a copied frame has to its own parts. */
SCT_FRAME_INLINE void sct_frame_moved(ucontext_t *copy, intptr_t distance) {
  char *registers = (char *)copy->uc_mcontext.fpregs;
  if (registers) copy->uc_mcontext.fpregs = (void *)(registers + distance);
}

/* The mask changes only once the stack has, since another signal may come at that moment. */
SCT_FRAME_INLINE __attribute__((noreturn)) void
sct_enter_handler(const struct sct_handler_entry *entry) {
  register uintptr_t handler __asm__("r12") = entry->handler, info __asm__("r13") = entry->info,
                             context __asm__("r14") = entry->context,
                             mask_size __asm__("r10") = sizeof *entry->mask;
  __asm__ volatile("mov %[frame], %%rsp; lea 1f(%%rip), %%r15; not %%r15; syscall;"
                   "1: mov %%ebx, %%edi; mov %%r13, %%rsi; mov %%r14, %%rdx; jmp *%%r12"
                   :
                   : [frame] "c"(entry->frame), "a"(SYS_rt_sigprocmask), "D"(SIG_SETMASK),
                     "S"(entry->mask), "d"(0L), "r"(mask_size), "b"(entry->signal), "r"(handler),
                     "r"(info), "r"(context)
                   : "r15", "memory");
  __builtin_unreachable();
}

/* If a signal has come as a handler was being entered, at the start of `first` or as
 * sct_enter_handler changed the mask: that handler's context. Else 0. The second place is known by
 * a register that holds the complement of its address. */
SCT_FRAME_INLINE uintptr_t sct_context_being_entered(const ucontext_t *context, uintptr_t first) {
  const greg_t *registers = context->uc_mcontext.gregs;
  if (sct_interrupted_code(context) == first) return (uintptr_t)registers[REG_RDX];
  return registers[REG_R15] == ~registers[REG_RIP] ? (uintptr_t)registers[REG_R14] : 0;
}

#elif defined __GLIBC__ && defined __aarch64__ && defined __LP64__

enum { SCT_KNOWS_SIGNAL_FRAMES = true, SCT_RED_ZONE = 0 };

SCT_FRAME_INLINE uintptr_t sct_interrupted_code(const ucontext_t *context) {
  return context->uc_mcontext.pc;
}

SCT_FRAME_INLINE uintptr_t sct_interrupted_stack(const ucontext_t *context) {
  return context->uc_mcontext.sp;
}

SCT_FRAME_INLINE long sct_interrupted_result(const ucontext_t *context) {
  return (long)context->uc_mcontext.regs[0];
}

SCT_FRAME_INLINE uintptr_t sct_frame_start(const void *return_address, const siginfo_t *info,
                                           const ucontext_t *context) {
  (void)context;
  const uint32_t *code = return_address;
  return code[0] == 0xd2801168 && code[1] == 0xd4000001 ? (uintptr_t)info : 0;
}

/* The context ends with a list of records. With long vectors, one of them points to more. */
SCT_FRAME_INLINE void sct_frame_moved(ucontext_t *copy, intptr_t distance) {
  enum { POINTS_TO_MORE = 0x45585401 };
  struct __attribute__((may_alias)) record {
    uint32_t kind, size;
    int64_t address;
  } *record = (void *)copy->uc_mcontext.__reserved;
  for (; record->kind; record = (void *)((char *)record + record->size))
    if (record->kind == POINTS_TO_MORE) record->address += distance;
}

SCT_FRAME_INLINE __attribute__((noreturn)) void
sct_enter_handler(const struct sct_handler_entry *entry) {
  register uintptr_t how __asm__("x0") = SIG_SETMASK, mask __asm__("x1") = (uintptr_t)entry->mask,
                         old __asm__("x2") = 0, mask_size __asm__("x3") = sizeof *entry->mask,
                         call __asm__("x8") = SYS_rt_sigprocmask,
                         frame __asm__("x9") = entry->frame,
                         signal __asm__("x10") = (uintptr_t)entry->signal,
                         info __asm__("x11") = entry->info, context __asm__("x12") = entry->context,
                         back __asm__("x13") = entry->return_address,
                         handler __asm__("x16") = entry->handler;
  /* The frame pointer becomes the interrupted code's, as it must not lead to the stack we leave. */
  __asm__ volatile(
      "mov sp, x9; ldr x29, [x12, %[frame_pointer]]; mov x30, x13;"
      "adr x14, 1f; mvn x14, x14; svc 0;"
      "1: mov x0, x10; mov x1, x11; mov x2, x12; br x16"
      :
      : "r"(how), "r"(mask), "r"(old), "r"(mask_size), "r"(call), "r"(frame), "r"(signal),
        "r"(info), "r"(context), "r"(back),
        "r"(handler), [frame_pointer] "i"(__builtin_offsetof(ucontext_t, uc_mcontext.regs[29]))
      : "x14", "memory");
  __builtin_unreachable();
}

SCT_FRAME_INLINE uintptr_t sct_context_being_entered(const ucontext_t *context, uintptr_t first) {
  const mcontext_t *state = &context->uc_mcontext;
  if (state->pc == first) return state->regs[2];
  return state->regs[14] == ~state->pc ? state->regs[12] : 0;
}

#else

/* No thread gets a spare stack here, so none of these is reached. */
enum { SCT_KNOWS_SIGNAL_FRAMES = false, SCT_RED_ZONE = 0 };
#define sct_interrupted_code(context) ((void)(context), (uintptr_t)0)
#define sct_interrupted_stack(context) ((void)(context), (uintptr_t)0)
#define sct_interrupted_result(context) ((void)(context), 0L)
#define sct_frame_start(return_address, info, context) ((uintptr_t)0)
#define sct_frame_moved(copy, distance) ((void)(copy), (void)(distance))
#define sct_enter_handler(entry) ((void)(entry))
#define sct_context_being_entered(context, first) ((uintptr_t)0)

#endif

/* The system call itself, as the C library's ways to it are redirected. 0, or -errno. */
SCT_FRAME_INLINE long sct_kernel_sigaltstack(const stack_t *stack, stack_t *old) {
  return sct_system_call(SYS_sigaltstack, (long)stack, (long)old, 0, 0);
}

/* A handler runs with its signal blocked. */
static inline bool sct_maybe_in_signal_handler(void) {
  sigset_t blocked;
  sigemptyset(&blocked);
  pthread_sigmask(SIG_BLOCK, NULL, &blocked);
  return !sigisemptyset(&blocked);
}

#endif
