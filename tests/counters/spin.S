/* void spin(long instructions), for arm64: runs an even number of instructions, and returns. */
  .globl spin
  .type spin, %function
spin:
  subs x0, x0, 2
  b.gt spin
  ret
  .section .note.GNU-stack, "", %progbits
