/* The module procedures that a binary looks for if gfortran linked it to SCT 1.0, where our module
 * has them under other names. It has sct_new_timer, sct_active and sct_report under the same.
 *
 * gfortran passes every argument by address, an absent one as NULL, and the lengths of the strings
 * last. A length was an int before gfortran 8, so only that much of it is read. */
#include <stddef.h>

#define OURS(name) __asm__("__sct_MOD_" #name)
#define EXPORTED_AS(name) OURS(name) __attribute__((visibility("default")))

void module_init(const int *, const char *, const int *, size_t) OURS(init);
void sct1_init(const int *timer_max, const char *name, const int *comm, int length)
    EXPORTED_AS(sct_init);
void sct1_init(const int *timer_max, const char *name, const int *comm, int length) {
  module_init(timer_max, name, comm, (size_t)length);
}

int module_new_context(const char *, const int *, size_t) OURS(new_context);
int sct1_general_context(const char *label, const int *comm, int length)
    EXPORTED_AS(new_general_context);
int sct1_general_context(const char *label, const int *comm, int length) {
  return module_new_context(label, comm, (size_t)length);
}

int sct1_global_context(const char *label, int length) EXPORTED_AS(new_global_context);
int sct1_global_context(const char *label, int length) {
  return module_new_context(label, NULL, (size_t)length);
}

#define NUMBER_ATTRIBUTE(type)                                                                     \
  void module_add_##type(const char *, const void *, size_t) OURS(add_##type);                     \
  void sct1_add_##type(const char *key, const void *value, int length)                             \
      EXPORTED_AS(sct_add_report_attribute_##type##_f);                                            \
  void sct1_add_##type(const char *key, const void *value, int length) {                           \
    module_add_##type(key, value, (size_t)length);                                                 \
  }

NUMBER_ATTRIBUTE(int)
NUMBER_ATTRIBUTE(long)
NUMBER_ATTRIBUTE(float)
NUMBER_ATTRIBUTE(double)

void module_add_string(const char *, const char *, size_t, size_t) OURS(add_string);
void sct1_add_string(const char *key, const char *value, int key_length, int value_length)
    EXPORTED_AS(sct_add_report_attribute_string_f);
void sct1_add_string(const char *key, const char *value, int key_length, int value_length) {
  module_add_string(key, value, (size_t)key_length, (size_t)value_length);
}
