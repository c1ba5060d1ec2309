/* Values as bytes, the same on every machine. Integers are LEB128, and doubles little-endian
 * IEEE 754. */
#ifndef SCT_PROFILE_CODEC_H
#define SCT_PROFILE_CODEC_H

#include "profile/profile.h"

typedef SCT_ARRAY(unsigned char) sct_bytes;

void sct_encode_count(sct_bytes *out, uint64_t count);
void sct_encode_int(sct_bytes *out, int number);
void sct_encode_real(sct_bytes *out, double real);
/* `text` may be NULL. */
void sct_encode_text(sct_bytes *out, const char *text);

struct sct_decoder {
  const unsigned char *at, *end;
  bool failed; /* from then on, reads give the least allowed value */
};

uint64_t sct_decode_count(struct sct_decoder *from);
int sct_decode_int(struct sct_decoder *from, int least, int most);
double sct_decode_real(struct sct_decoder *from);
/* The text where it lies in the bytes, or NULL. */
const char *sct_decode_text(struct sct_decoder *from);
/* The length of a list. It fails if the bytes that are left could not hold so many. */
size_t sct_decode_length(struct sct_decoder *from);

#endif
