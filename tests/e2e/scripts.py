"""Runs programs/script.c, whose times are exact."""

import re
import shlex

from harness import Case, build, runnable


def timed(name, seconds):
    name = shlex.quote(name)
    return f"start {name} work {seconds} stop {name}"


def rows(report):
    """The rows of a classic report, with single blanks and numbers without trailing zeros."""
    lines = [line for line in report.splitlines() if "|" in line and not line.startswith(" name ")]
    plain = (re.sub(r"(?<=\d)\.0+\b(?!e)", "", line.replace("|", " ")) for line in lines)
    return [" ".join(line.split()) for line in plain]


class ScriptCase(Case):
    def script(self, text, openmp=False, before=(), **options):
        if options.get("ranks") and "mpi init" not in text:
            text = f"mpi init {text} mpi finalize"
        program = build("script.c", "-D_GNU_SOURCE", "-rdynamic", openmp=openmp)
        return self.call(
            *before,
            *map(str, runnable(program)),
            *shlex.split(text),
            SCT_CLOCK="monotonic",
            **options,
        )

    def assert_report(self, done, expected, warning=None):
        self.assertEqual(rows(done.stdout), expected)
        if warning:
            self.assertRegex(done.stderr, rf"\Asct: .*{warning}.*\n\Z")
        else:
            self.assertEqual(done.stderr, "")

    def files(self):
        return sorted(path.name for path in self.dir.iterdir())
