#include "profile/codec.h"

#include <endian.h>
#include <string.h>

void sct_encode_count(sct_bytes *out, uint64_t count) {
  for (; count >= 0x80; count >>= 7) *SCT_PUSH(*out) = (unsigned char)(count | 0x80);
  *SCT_PUSH(*out) = (unsigned char)count;
}

/* The sign goes in the lowest bit, so that small negative numbers stay short. */
void sct_encode_int(sct_bytes *out, int number) {
  sct_encode_count(out, number < 0 ? 2 * (uint64_t) - (int64_t)number - 1 : 2 * (uint64_t)number);
}

void sct_encode_real(sct_bytes *out, double real) {
  uint64_t bits;
  memcpy(&bits, &real, sizeof bits);
  bits = htole64(bits);
  memcpy(SCT_EXTEND(*out, sizeof bits), &bits, sizeof bits);
}

void sct_encode_text(sct_bytes *out, const char *text) {
  size_t size = text ? strlen(text) + 1 : 0;
  sct_encode_count(out, size);
  if (text) memcpy(SCT_EXTEND(*out, size), text, size);
}

static const unsigned char *take(struct sct_decoder *from, uint64_t size) {
  from->failed |= size > (uint64_t)(from->end - from->at);
  if (from->failed) return NULL;
  from->at += size;
  return from->at - size;
}

uint64_t sct_decode_count(struct sct_decoder *from) {
  uint64_t count = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const unsigned char *byte = take(from, 1);
    if (!byte) break;
    count |= (uint64_t)(*byte & 0x7f) << shift;
    if (*byte < 0x80) return count;
  }
  from->failed = true;
  return 0;
}

int sct_decode_int(struct sct_decoder *from, int least, int most) {
  uint64_t folded = sct_decode_count(from);
  int64_t number = folded & 1 ? -(int64_t)(folded / 2) - 1 : (int64_t)(folded / 2);
  from->failed |= number < least || number > most;
  return from->failed ? least : (int)number;
}

double sct_decode_real(struct sct_decoder *from) {
  union {
    uint64_t bits;
    double real;
  } value = {0};
  const unsigned char *bytes = take(from, sizeof value);
  if (bytes) memcpy(&value, bytes, sizeof value);
  value.bits = le64toh(value.bits);
  return value.real;
}

const char *sct_decode_text(struct sct_decoder *from) {
  uint64_t size = sct_decode_count(from);
  const char *bytes = size ? (const char *)take(from, size) : NULL;
  from->failed |= bytes && bytes[size - 1] != '\0';
  return from->failed ? NULL : bytes;
}

size_t sct_decode_length(struct sct_decoder *from) {
  uint64_t count = sct_decode_count(from);
  from->failed |= count > (uint64_t)(from->end - from->at);
  return from->failed ? 0 : count;
}
