#include "formats/html/page.h"

#include <stdlib.h>
#include <string.h>

static const char placeholder[] = "\"DATA\"";

struct sct_json sct_page_begin(const char *template, FILE *out) {
  struct sct_json json = {.out = out, .lined_depth = 2};
  fwrite(template, 1, (size_t)(strstr(template, placeholder) - template), out);
  sct_json_open(&json, NULL, '{');
  return json;
}

void sct_page_end(const char *template, struct sct_json *json) {
  sct_json_close(json, '}');
  fputs(strstr(template, placeholder) + strlen(placeholder), json->out);
}

void sct_page_number(struct sct_json *json, const char *key, double number) {
  char rounded[32];
  snprintf(rounded, sizeof rounded, "%.5e", number);
  /* The page rounds once more. From a last digit of 5 it might go the other way than the text
   * formats do, so such a number stays whole. */
  size_t end = strcspn(rounded, "e");
  while (end > 1 && (rounded[end - 1] == '0' || rounded[end - 1] == '.')) end--;
  sct_json_number(json, key, rounded[end - 1] == '5' ? number : strtod(rounded, NULL));
}
