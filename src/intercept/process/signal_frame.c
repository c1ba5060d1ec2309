/* What a signal handler has interrupted, as told by the frame that the kernel left on its stack. */
#include "intercept/process/shelter.h"

#include <sys/syscall.h>

/* The kernel has set the registers up to make the system call again. */
uintptr_t sct_signal_frame_awaited_lock(const ucontext_t *interrupted) {
  const mcontext_t *machine = &interrupted->uc_mcontext;
#if defined __x86_64__
  return machine->gregs[REG_RAX] == SYS_futex ? (uintptr_t)machine->gregs[REG_RDI] : 0;
#elif defined __aarch64__
  return machine->regs[8] == SYS_futex ? machine->regs[0] : 0;
#else
  (void)machine;
  return 0;
#endif
}

#ifdef __x86_64__

#include "base/objects.h"

#include <gnu/libc-version.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>
#include <sys/uio.h>
#include <ucontext.h>
#include <unistd.h>

enum { PAGE_BYTES = 4096, PAGES = 4 };

/* A frame starts with the address to which its handler returns. A ucontext_t follows. */
enum {
  WORDS_TO_LINK = 1 + offsetof(ucontext_t, uc_link) / sizeof(void *),
  WORDS_TO_ADDRESS = 1 + offsetof(ucontext_t, uc_mcontext.gregs[REG_RIP]) / sizeof(void *),
};

static const void *return_address_of_handlers(void) {
  struct sigaction action = {0};
  for (int signal = 1; signal < NSIG && !action.sa_restorer; signal++)
    sigaction(signal, NULL, &action);
  return (const void *)action.sa_restorer;
}

/* Through the kernel, which stops at the end of the stack where a plain read would fault. Returns
 * how many bytes there were. */
static size_t copy_pages(const char *start, void *copy) {
  struct iovec from[PAGES], to = {copy, (size_t)PAGES * PAGE_BYTES};
  for (int i = 0; i < PAGES; i++) {
    from[i] = (struct iovec){(void *)start, PAGE_BYTES - (uintptr_t)start % PAGE_BYTES};
    start += from[i].iov_len;
  }
  long size = syscall(SYS_process_vm_readv, getpid(), &to, 1L, from, (long)PAGES, 0L);
  return size > 0 ? (size_t)size : 0;
}

static bool is_busy_in_libc(const char *address) {
  static const char system_call[] = {0x0f, 0x05};
  struct sct_object libc = sct_object_at(gnu_get_libc_version());
  if (!sct_object_holds(libc, address) || (uintptr_t)address < libc.start + sizeof system_call)
    return false;
  /* A call that is to be restarted is the next instruction, and any other the last. */
  return memcmp(address, system_call, sizeof system_call) != 0 &&
         memcmp(address - sizeof system_call, system_call, sizeof system_call) != 0;
}

bool sct_signal_frame_stops_libc(const void *stack) {
  const void *words[(size_t)PAGES * PAGE_BYTES / sizeof(void *)];
  const void *mark = return_address_of_handlers();
  size_t count = copy_pages(stack, (void *)words) / sizeof *words;
  for (size_t i = 0; mark && i + WORDS_TO_ADDRESS < count; i++) {
    /* The mark is also in any struct sigaction, but the kernel's frames have no link. */
    if (words[i] == mark && !words[i + WORDS_TO_LINK] &&
        is_busy_in_libc(words[i + WORDS_TO_ADDRESS]))
      return true;
  }
  return false;
}

#else

bool sct_signal_frame_stops_libc(const void *stack) {
  (void)stack;
  return false;
}

#endif
