/* The encodings of numbers in unwind tables. After a failure every read gives 0. */
#ifndef SCT_SOURCES_UNWIND_CURSOR_H
#define SCT_SOURCES_UNWIND_CURSOR_H

#include "base/uncertain_memory.h"
#include "sources/unwind/rule.h"

struct sct_cursor {
  struct sct_read_window *window;
  uintptr_t at, end;
  bool failed;
};

static inline bool sct_has_more(const struct sct_cursor *cursor) {
  return !cursor->failed && cursor->at < cursor->end;
}

/* Of 1 to 8 bytes. Both processors are little-endian. */
static inline uint64_t sct_take_unsigned(struct sct_cursor *cursor, size_t size) {
  const struct sct_read_window *window = cursor->window;
  /* Most of a table is single bytes. */
  if (size == 1 && sct_has_more(cursor) && window->start &&
      cursor->at - window->start < SCT_WINDOW_BYTES)
    return window->bytes[cursor->at++ - window->start];
  uint64_t value = 0;
  cursor->failed = !sct_has_more(cursor) || size > cursor->end - cursor->at ||
                   !sct_window_read(cursor->window, &value, cursor->at, size);
  cursor->at += size;
  return cursor->failed ? 0 : value;
}

static inline uint64_t sct_extend_sign(uint64_t value, unsigned bits) {
  return bits < 64 && value >> (bits - 1) & 1 ? value | UINT64_MAX << bits : value;
}

/* Signed numbers come as unsigned ones, whose arithmetic may overflow. */
static inline uint64_t sct_take_signed(struct sct_cursor *cursor, size_t size) {
  return sct_extend_sign(sct_take_unsigned(cursor, size), 8 * (unsigned)size);
}

static inline uint64_t sct_take_leb128(struct sct_cursor *cursor, bool is_signed) {
  uint64_t value = 0;
  for (unsigned bits = 0; bits < 64; bits += 7) {
    uint64_t byte = sct_take_unsigned(cursor, 1);
    value |= (byte & 0x7f) << bits;
    if (byte < 0x80) return is_signed ? sct_extend_sign(value, bits + 7) : value;
  }
  cursor->failed = true;
  return 0;
}

/* The next `size` bytes as a cursor of their own, which `cursor` then skips. */
static inline struct sct_cursor sct_take_block(struct sct_cursor *cursor, uint64_t size) {
  cursor->failed |= cursor->at > cursor->end || size > cursor->end - cursor->at;
  struct sct_cursor block = {cursor->window, cursor->at, cursor->at + size, cursor->failed};
  cursor->at = block.end;
  return block;
}

static inline struct sct_location sct_location_at(uint64_t base, uint64_t offset, bool in_memory) {
  bool fits = offset == (uint64_t)(int32_t)offset;
  return (struct sct_location){(int32_t)offset, 0, fits ? (uint8_t)base : SCT_NOT_UNDERSTOOD,
                               in_memory};
}

/* The number of a register as the base of a location. */
static inline uint8_t sct_register_base(uint64_t number) {
  return number < SCT_REGISTERS ? (uint8_t)number : SCT_NOT_UNDERSTOOD;
}

/* Reduces a DWARF expression to the location of its value. Sets `*only_here` if that holds for no
 * code but that at `address`. */
struct sct_location sct_reduce_expression(struct sct_cursor expression, uintptr_t address,
                                          bool *only_here);

#endif
