#!/bin/sh
# Usage: table_list.sh FILE.c...
# Prints C source for sct_table_types: the tables that these files define, in their order.
set -eu

names=$(for file; do basename "$file" .c; done)
printf '#include "report/of_run.h"\n\n'
for name in $names; do printf 'extern const struct sct_table_type sct_%s_table;\n' "$name"; done
printf '\nconst struct sct_table_type *const sct_table_types[] = {\n'
for name in $names; do printf '    &sct_%s_table,\n' "$name"; done
printf '    NULL};\n'
