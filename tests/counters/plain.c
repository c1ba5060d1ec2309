/* A known number of instructions, in a program that knows nothing of libsct. */
void spin(long instructions);

int main(void) {
  spin(100000000);
  return 0;
}
