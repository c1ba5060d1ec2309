"""Runs benchmark programs, and prints each figure beside its target."""

import subprocess
import tempfile
from pathlib import Path

from harness import ENV, launcher

HERE = Path(__file__).resolve().parent


def run(*command, ranks=0, timeout=600, **env):
    with tempfile.TemporaryDirectory(prefix="sct-bench-") as folder:
        return subprocess.run(
            ["timeout", "-k", "2", str(timeout), *launcher(ranks), *map(str, command)],
            env={**ENV, **{key: str(value) for key, value in env.items()}},
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=True,
        )


def values(text):
    """The "name value" lines of a program's output."""
    return {name: float(value) for name, value in map(str.split, text.splitlines())}


def allowed(on_amd):
    """Intel's processors run no other work while they read the counter, and get a fifth more."""
    on_intel = "GenuineIntel" in Path("/proc/cpuinfo").read_text()
    return on_amd and round(on_amd * (1.2 if on_intel else 1), 2)


def heading(text):
    print(f"\n{text}", flush=True)


def show(name, value, unit="", most=None, remark=""):
    target = "" if most is None else f"{'within' if value <= most else 'MISSES'} {most:g}"
    print(f"  {name:<46}{value:>10.4g} {unit:<6}{target:<14}{remark}".rstrip(), flush=True)
