src_libcli_la_SOURCES += \
  src/analysis/diff.c src/analysis/diff.h \
  src/analysis/match.c src/analysis/match.h \
  src/analysis/scaling.c src/analysis/scaling.h src/analysis/scaling_parts.h \
  src/analysis/scaling_timers.c \
  src/analysis/scaling_words.c \
  src/cli/diff.c \
  src/cli/runs.c src/cli/runs.h \
  src/cli/scaling.c \
  src/writers/comparisons.h \
  src/writers/diff_json.c \
  src/writers/diff_text.c \
  src/writers/scaling_csv.c \
  src/writers/scaling_text.c

E2E_TESTS += tests/e2e/test_diff.py tests/e2e/test_scaling.py
EXTRA_DIST += tests/e2e/small_profiles.py
