#include "intercept/marks/marks.h"

#include "base/symbols.h"

static bool is_meant(const char *name, const void *definition) {
  (void)name;
  SCT_EACH_MARKS (marks)
    if (sct_object_defines(sct_object_at(definition), (*marks)->witness)) return true;
  return false;
}

/* A program uses more of these libraries than we define, so the linker never drops them. */
static void load(const char *name) { (void)name; }

void *sct_marks_choose(struct sct_gate *gate, const void *caller, void *const *arguments) {
  (void)arguments;
  static const struct sct_optional_library library = {is_meant, load};
  return sct_scope_choose(gate, caller, &library);
}

void sct_marks_explain(void) {
  SCT_EACH_MARKS (marks) {
    bool is_loaded = (*marks)->explain && sct_scope_any_definition((*marks)->witness);
    const char *why = is_loaded ? (*marks)->explain() : NULL;
    if (why) sct_core->program.note(why);
  }
}
