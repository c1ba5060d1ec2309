"""Builds programs with a compiler of the test's choice, and no trace of libsct unless asked."""

import functools
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from harness import OPTIMISED, PROGRAMS

_executables = tempfile.TemporaryDirectory(prefix="sct-foreign-")


def _compile(compiler, source, flags):
    folder = Path(tempfile.mkdtemp(dir=_executables.name))
    executable = folder / Path(source).stem
    command = [*shlex.split(compiler), *OPTIMISED, "-pthread", source, "-o", executable, *flags]
    command.append("-ldl")
    return executable, subprocess.run(
        command, cwd=folder, capture_output=True, text=True, check=False
    )


@functools.cache
def _works(compiler, flags):
    if not shutil.which(shlex.split(compiler)[0]):
        return False
    empty = Path(_executables.name) / "empty.c"
    empty.write_text("int main(void) { return 0; }\n")
    return _compile(compiler, empty, flags)[1].returncode == 0


@functools.cache
def build(compiler, source, *flags, needing=()):
    """Skips the test if the compiler is missing, or cannot link anything with `needing`."""
    if not _works(compiler, needing):
        raise unittest.SkipTest(f"'{shlex.join([compiler, *needing])}' does not work here")
    executable, done = _compile(compiler, PROGRAMS / source, [*flags, *needing])
    assert done.returncode == 0, done.stderr
    return executable
