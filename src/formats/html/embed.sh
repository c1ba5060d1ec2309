#!/bin/sh
# Usage: embed.sh PAGE.html
# Prints C source for sct_page_template: the page, with its style sheets and scripts put in place of
# the lines that name them. It runs nothing compiled, so it also works when cross-compiling.
set -eu
LC_ALL=C
export LC_ALL

page=$(awk -F '"' -v folder="$(dirname "$1")" '
  function inline(tag, file,    line, status) {
    print "<" tag ">"
    while ((status = (getline line < (folder "/" file))) > 0) print line
    if (status < 0) { print "cannot read " folder "/" file | "cat >&2"; exit 1 }
    print "</" tag ">"
  }
  /^ *<link rel="stylesheet" href=/ { inline("style", $4); next }
  /^ *<script src=/ { inline("script", $2); next }
  { print }' "$1")

printf '#include "formats/html/page.h"\n\nconst char sct_page_template[] = {\n'
printf '%s\n' "$page" | od -A n -v -t o1 | sed "s/[[:blank:]]*\([0-7][0-7]*\)/'\\\\\1',/g"
printf '0};\n'
