#include "profile/codec.h"

#include <endian.h>
#include <string.h>

static const unsigned char *take(struct sct_codec *codec, uint64_t size) {
  codec->failed |= size > (uint64_t)(codec->end - codec->at);
  if (codec->failed) return NULL;
  codec->at += size;
  return codec->at - size;
}

void sct_code_count(struct sct_codec *codec, uint64_t *value) {
  if (codec->out) {
    uint64_t rest = *value;
    for (; rest >= 0x80; rest >>= 7) *SCT_PUSH(*codec->out) = (unsigned char)(rest | 0x80);
    *SCT_PUSH(*codec->out) = (unsigned char)rest;
    return;
  }
  *value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    const unsigned char *byte = take(codec, 1);
    if (!byte) break;
    *value |= (uint64_t)(*byte & 0x7f) << shift;
    if (*byte < 0x80) return;
  }
  *value = 0;
  codec->failed = true;
}

void sct_code_int(struct sct_codec *codec, int *value, int least, int most) {
  /* The sign goes in the lowest bit, so that small negative numbers stay short. */
  uint64_t folded = *value < 0 ? 2 * (uint64_t) - (int64_t)*value - 1 : 2 * (uint64_t)*value;
  sct_code_count(codec, &folded);
  if (codec->out) return;
  int64_t number = folded & 1 ? -(int64_t)(folded / 2) - 1 : (int64_t)(folded / 2);
  codec->failed |= number < least || number > most;
  *value = codec->failed ? least : (int)number;
}

void sct_code_flag(struct sct_codec *codec, bool *value) {
  int number = *value;
  sct_code_int(codec, &number, 0, 1);
  if (!codec->out) *value = number;
}

void sct_code_real(struct sct_codec *codec, double *value) {
  uint64_t bits = 0;
  if (codec->out) {
    memcpy(&bits, value, sizeof bits);
    bits = htole64(bits);
    memcpy(SCT_EXTEND(*codec->out, sizeof bits), &bits, sizeof bits);
    return;
  }
  const unsigned char *bytes = take(codec, sizeof bits);
  if (bytes) memcpy(&bits, bytes, sizeof bits);
  bits = le64toh(bits);
  memcpy(value, &bits, sizeof bits);
}

const char *sct_take_text(struct sct_codec *codec) {
  uint64_t size = 0;
  sct_code_count(codec, &size);
  const char *bytes = size ? (const char *)take(codec, size) : NULL;
  codec->failed |= bytes && bytes[size - 1] != '\0';
  return codec->failed ? NULL : bytes;
}

void sct_code_text(struct sct_codec *codec, const char **text) {
  if (!codec->out) {
    *text = sct_intern(codec->names, sct_take_text(codec));
    return;
  }
  uint64_t size = *text ? strlen(*text) + 1 : 0;
  sct_code_count(codec, &size);
  if (*text) memcpy(SCT_EXTEND(*codec->out, size), *text, size);
}

void sct_code_name(struct sct_codec *codec, const char **text) {
  sct_code_text(codec, text);
  if (codec->out || *text) return;
  codec->failed = true;
  *text = sct_intern(codec->names, "");
}

size_t sct_code_length(struct sct_codec *codec, size_t length) {
  uint64_t count = length;
  sct_code_count(codec, &count);
  codec->failed |= !codec->out && count > (uint64_t)(codec->end - codec->at);
  return codec->failed ? 0 : count;
}
