/* The program's facts about its run. */
#include "sct.h"

#include "base/diagnostics.h"
#include "base/guard.h"
#include "core/timers/statements.h"

void sct_add_report_attribute_int(const char *key, int value) {
  sct_set_attribute((struct sct_attribute){.key = key, .type = SCT_INT, .integer = value});
}

void sct_add_report_attribute_long(const char *key, long value) {
  sct_set_attribute((struct sct_attribute){.key = key, .type = SCT_LONG, .integer = value});
}

void sct_add_report_attribute_float(const char *key, float value) {
  SCT_GUARD; /* widening a signalling NaN would trap */
  sct_set_attribute((struct sct_attribute){.key = key, .type = SCT_FLOAT, .real = value});
}

void sct_add_report_attribute_double(const char *key, double value) {
  sct_set_attribute((struct sct_attribute){.key = key, .type = SCT_DOUBLE, .real = value});
}

void sct_add_report_attribute_string(const char *key, const char *value) {
  if (!value)
    sct_misuse("attribute \"%.80s\" is NULL, so it is stored empty; pass a string", key ? key : "");
  sct_set_attribute(
      (struct sct_attribute){.key = key, .type = SCT_STRING, .text = value ? value : ""});
}
