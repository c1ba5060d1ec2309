/* Values as bytes, the same on every machine. Each function writes its value or, when reading, sets
 * it. */
#ifndef SCT_PROFILE_CODEC_H
#define SCT_PROFILE_CODEC_H

#include "profile/profile.h"

typedef SCT_ARRAY(unsigned char) sct_bytes;

struct sct_codec {
  sct_bytes *out; /* NULL when reading */
  const unsigned char *at, *end;
  struct sct_profile *names; /* takes the strings that are read */
  bool failed;               /* from then on, reads give the least allowed value */
};

/* Integers are LEB128, doubles little-endian IEEE 754. */
void sct_code_count(struct sct_codec *codec, uint64_t *value);
void sct_code_int(struct sct_codec *codec, int *value, int least, int most);
void sct_code_flag(struct sct_codec *codec, bool *value);
void sct_code_real(struct sct_codec *codec, double *value);
void sct_code_text(struct sct_codec *codec, const char **text);
/* Only for reading: the text where it lies in the bytes, or NULL. */
const char *sct_take_text(struct sct_codec *codec);
/* As sct_code_text, but never NULL when read. */
void sct_code_name(struct sct_codec *codec, const char **text);

/* The length of a list, which a reader refuses if the bytes that are left could not hold it. */
size_t sct_code_length(struct sct_codec *codec, size_t length);

#endif
