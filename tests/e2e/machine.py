"""Runs jobs on the machine of tests/machine/machine.h, whose time is scripted."""

import functools
import platform
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from harness import BUILD, LIBDIR, SANITIZED, build, setting

FOLDER = BUILD / "tests/machine"
HARDWARE = (f"-Wl,-rpath,{FOLDER},--push-state,--no-as-needed", f"-L{FOLDER}", "-lhardware")
HARDWARE += ("-Wl,--pop-state",)
START_UP = 0.25  # the seconds that MPI_Init takes there


@functools.cache
def _counter_reads():
    """The offsets of libsct's rdtsc instructions; empty if its counter cannot be scripted."""
    library = LIBDIR / "libsct.so"
    if platform.machine() != "x86_64" or not library.exists() or not shutil.which("objdump"):
        return ""
    code = subprocess.check_output(["objdump", "-d", "--no-show-raw-insn", library], text=True)
    return "".join(f"{int(at, 16)}," for at in re.findall(r"(?m)^ *(\w+):\s+rdtsc\s*$", code))


@functools.cache
def _shows_its_waiting():
    """Whether MPI polls through a function that the machine knows."""
    libraries = subprocess.check_output(["ldd", build("ending.c", libs=())], text=True)
    return "libopen-pal" in libraries or "libucp" in libraries


def scripted(cores=None, reading_ns=None, spinning=False, monotonic=False):
    """What a command runs `under`. scheduler.c explains the options. A program that has libsct.a
    inside needs the monotonic clock."""
    if platform.machine() not in ("x86_64", "aarch64") or (setting("emulator") and not SANITIZED):
        raise unittest.SkipTest("scripted time needs x86-64 or AArch64, and no emulator")
    if not Path("/proc/self/schedstat").exists():
        raise unittest.SkipTest("scripted time needs a kernel with /proc/self/schedstat")
    reads = "" if monotonic else _counter_reads()
    variables = [f"MACHINE_COUNTER_READS={reads}" if reads else "SCT_CLOCK=monotonic"]
    # The processor's events are not scripted. MPICH shows its waiting only through UCX, and
    # LLVM's OpenMP by yielding.
    variables += ["SCT_EVENTCOUNTERS=0", "MPIR_CVAR_NOLOCAL=1", "KMP_USE_YIELD=1"]
    options = [f"-c{cores}"] * bool(cores) + [f"-r{reading_ns}"] * bool(reading_ns)
    options += ["-s"] * spinning
    return ("env", *variables, FOLDER / "scheduler", *options, FOLDER / "libpreload.so")


def build_job(source, *flags, libs=("-lsct",), **options):
    """Builds an MPI program for the machine's network and disk."""
    if not _shows_its_waiting():
        raise unittest.SkipTest("scripted time needs Open MPI, or an MPI on UCX")
    return build(source, *flags, libs=(*libs, *HARDWARE), **options)


def exact(figures):
    """Rounds to a microsecond, or a millionth: ticks become seconds by a measured factor."""
    if isinstance(figures, dict):
        return {key: exact(value) for key, value in figures.items()}
    if isinstance(figures, (list, tuple)):
        return type(figures)(map(exact, figures))
    return round(figures, 6) if isinstance(figures, float) else figures
