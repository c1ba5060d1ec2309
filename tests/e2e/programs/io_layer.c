/* Another tool, which carries out one wrapped call by another. */
#include <sys/uio.h>
#include <unistd.h>

ssize_t write(int fd, const void *from, size_t size) {
  return writev(fd, &(struct iovec){(void *)from, size}, 1);
}
