/* Code that is hard to name. With -DMODULE it is one of two parts that each have an update. */
#include "../../../machine/work.h"

#ifdef MODULE
__attribute__((noinline)) static void update(double seconds) { compute(seconds); }
void MODULE(double seconds) { update(seconds); }
#else
void ocean(double seconds), ice(double seconds);

int main(int count, char **arguments) {
  if (count > 1 && chdir(arguments[1]) != 0) return 1;
  ocean(0.12);
  ice(0.08);
}
#endif
