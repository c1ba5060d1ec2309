#include "base/private_descriptors.h"

bool sct_with_private_descriptors(void (*work)(void *data), void *data) {
  work(data);
  return true;
}
