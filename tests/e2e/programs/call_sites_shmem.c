/* Two lines call shmem_putmem. Each says in a comment how often, and with how many bytes. */
#include <shmem.h>

int main(void) {
  static char target[8], source[8];
  shmem_init();
  int other = !shmem_my_pe();
  for (int i = 0; i < 7; i++) {
    shmem_putmem(target, source, 4, other); /* site: 7 4 */
  }
  shmem_putmem(target, source, 8, other); /* site: 1 8 */
  shmem_finalize();
  return 0;
}
