/* Another tool, which carries out one wrapped call by another, and passes one on. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/uio.h>
#include <unistd.h>

ssize_t write(int fd, const void *from, size_t size) {
  if (!size) return ((__typeof__(&write))dlsym(RTLD_NEXT, "write"))(fd, from, size);
  return writev(fd, &(struct iovec){(void *)from, size}, 1);
}

ssize_t read(int fd, void *to, size_t size) {
  static __typeof__(&read) next;
  if (!next) next = (__typeof__(&read))dlsym(RTLD_NEXT, "read");
  return next(fd, to, size);
}
