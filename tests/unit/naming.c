/* Naming the details of a profile, with this program's own code and the real helper. */
#include "naming/naming.h"
#include "sources/code.h"
#include "unit.h"

#include <string.h>

static struct sct_stored stored;
static const char *helper;

char *find_helper(const char *file) __asm__("__wrap_sct_helper_find");
char *find_helper(const char *file) {
  ck_assert_str_eq(file, "sct-names");
  return helper ? sct_copy(helper) : NULL;
}

static void begin(void) {
  helper = "src/sct-names"; /* make runs the tests at the top of the build tree */
  stored = (struct sct_stored){.profile = sct_profile_empty()};
  sct_profile_path(&stored.profile, sct_profile_context(&stored.profile, "default", 0), -1, "step");
}

static void end(void) { sct_stored_free(&stored); }

static sct_details *details(void) { return &stored.profile.paths.at[0].details; }

static struct sct_detail *add(int kind, const char *object, const char *name, double seconds) {
  struct sct_detail *detail = SCT_PUSH(*details());
  *detail = (struct sct_detail){
      .kind = kind,
      .calls = 100,
      .code = {.object = sct_intern(&stored.profile, object),
               .name = sct_intern(&stored.profile, name)},
      .time = {.all = {.count = 1, .sum = seconds, .min = seconds, .max = seconds}}};
  return detail;
}

/* Adds the function `end`. */
static struct sct_detail *add_own(void) {
  sct_loaded_objects objects = {0};
  sct_list_loaded_objects(&objects);
  const struct sct_loaded_object *self = sct_object_of(&objects, (uintptr_t)end);
  struct sct_detail *detail = add(SCT_FUNCTION, self->path, NULL, 1);
  detail->code.offset = (uintptr_t)end - self->bias;
  detail->code.build_id = sct_intern(&stored.profile, self->build_id);
  sct_loaded_objects_free(&objects);
  return detail;
}

static void assert_unnamed(const char *cause) {
  ck_assert_ptr_null(details()->at[0].code.name);
  ck_assert_uint_eq(stored.profile.notes.count, 1);
  ck_assert_msg(strstr(stored.profile.notes.at[0].text, cause), "%s",
                stored.profile.notes.at[0].text);
  ck_assert_ptr_null(sct_names_hint(&stored.profile));
}

START_TEST(functions_are_named_and_overloaded_kernels_joined) {
  add_own();
  add(SCT_KERNEL, NULL, "_Z4axpyPd", 1);
  add(SCT_KERNEL, NULL, "_Z4axpyPf", 2);
  sct_name_code(&stored.profile);
  ck_assert_uint_eq(details()->count, 2);
  ck_assert_str_eq(details()->at[0].code.name, "end");
  ck_assert_str_eq(details()->at[1].code.name, "axpy");
  ck_assert_double_eq(details()->at[1].time.all.sum, 3);
  ck_assert_uint_eq(stored.profile.notes.count, 0);
}
END_TEST

START_TEST(the_ranks_of_a_stored_profile_are_named_too) {
  struct sct_process *process = SCT_PUSH(stored.processes);
  SCT_PUSH(process->details)->detail = *add_own();
  sct_name_stored_code(&stored);
  ck_assert_str_eq(details()->at[0].code.name, "end");
  ck_assert_str_eq(process->details.at[0].detail.code.name, "end");
}
END_TEST

START_TEST(a_stored_profile_needs_the_same_build_id) {
  add_own()->code.build_id = _i ? sct_intern(&stored.profile, "0123456789abcdef") : NULL;
  sct_name_stored_code(&stored);
  assert_unnamed(_i ? "has changed" : "has no build id");
}
END_TEST

START_TEST(a_missing_or_broken_helper_leaves_a_note) {
  helper = _i ? "/dev/null" : NULL;
  add_own();
  sct_name_code(&stored.profile);
  assert_unnamed(_i ? "did not start: it cannot be executed" : "is not installed");
}
END_TEST

START_TEST(with_nothing_to_ask_no_helper_is_needed) {
  helper = NULL;
  add(SCT_KERNEL, NULL, "axpy", 1);
  add(SCT_FUNCTION, NULL, NULL, 1);
  sct_name_code(&stored.profile);
  ck_assert_uint_eq(stored.profile.notes.count, 0);
  ck_assert_ptr_null(sct_names_hint(&stored.profile));
}
END_TEST

START_TEST(the_hint_is_for_an_object_with_a_notable_share) {
  add(SCT_FUNCTION, "/opt/model", "solve", 90);
  add(SCT_FUNCTION, "/opt/libsmall.so", NULL, 2);
  add(SCT_FUNCTION, "/opt/libblas.so", NULL, 8);
  ck_assert_ptr_null(sct_names_hint(&stored.profile));
  add(SCT_FUNCTION, "/opt/libblas.so", NULL, 8);
  char *hint = sct_names_hint(&stored.profile);
  ck_assert_ptr_eq(strstr(hint, "libblas.so is stripped"), hint);
  free(hint);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_checked_fixture(tests, begin, end);
  tcase_add_test(tests, functions_are_named_and_overloaded_kernels_joined);
  tcase_add_test(tests, the_ranks_of_a_stored_profile_are_named_too);
  tcase_add_loop_test(tests, a_stored_profile_needs_the_same_build_id, 0, 2);
  tcase_add_loop_test(tests, a_missing_or_broken_helper_leaves_a_note, 0, 2);
  tcase_add_test(tests, with_nothing_to_ask_no_helper_is_needed);
  tcase_add_test(tests, the_hint_is_for_an_object_with_a_notable_share);
}
