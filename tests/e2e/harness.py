"""Builds programs against the libsct in TEST_BUILD_DIR and runs them, as a user would."""

import configparser
import functools
import json
import os
import shlex
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from runner import main as main

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["TEST_BUILD_DIR"]).resolve()
PROGRAMS = SOURCE / "tests/e2e/programs"
LIBDIR = BUILD / "src/.libs"
SCT = BUILD / "src/sct"
# Scripted time tells a program's sleep from a library's by its caller, which a tail call hides.
OPTIMISED = ("-O1", "-fno-optimize-sibling-calls")

_ini = configparser.ConfigParser(interpolation=None)
_ini.read(BUILD / "tests/e2e/build.ini")
_executables = tempfile.TemporaryDirectory(prefix="sct-programs-")

# Tests put more ranks and threads on a machine than it has cores, so nothing may spin.
ENV = {
    **{key: value for key, value in os.environ.items() if not key.startswith("SCT_")},
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    # Looking for PCI devices and GPUs takes most of the time of a small job in a virtual machine.
    "HWLOC_COMPONENTS": "-linuxio,-x86",
    "HWLOC_PLUGINS_PATH": os.devnull,
    "UCX_LOG_LEVEL": "error",
    "OMP_WAIT_POLICY": "passive",
    "OMP_NUM_THREADS": "2",
}


def setting(name):
    """A value of build.ini, as a list of words."""
    return shlex.split(_ini["build"][name])


SANITIZED = any(word.startswith("-fsanitize") for word in setting("cc"))


def have(part):
    return _ini["have"].getboolean(part) and (part != "mpi" or bool(setting("mpi_launch")))


def needs(*parts):
    """Skips a test or a class unless these parts were built."""
    missing = [part for part in parts if not have(part)]
    return unittest.skipIf(missing, f"built without {', '.join(missing)}")


@functools.cache
def build(source, *flags, openmp=False, libs=("-lsct",)):
    """Compiles a C or Fortran file of programs/, or one given by its full path."""
    source = PROGRAMS / source
    folder = Path(tempfile.mkdtemp(dir=_executables.name))
    if source.suffix.lower() == ".f90":
        compiler = [*setting("fc"), *setting("mpi_fcflags"), f"-I{BUILD}/src"]
        after = setting("mpi_fclibs")
    else:
        compiler = [*setting("cc"), *setting("mpi_cflags"), "-pthread"]
        compiler += [f"-I{SOURCE}/include", f"-I{BUILD}/include"]
        after = [*setting("mpi_libs"), "-lm", "-ldl"]
    if openmp:
        compiler += setting("openmp_flags")
    if not (LIBDIR / "libsct.so").exists():
        after += setting("static_libs")
    link = [f"-L{LIBDIR}", f"-Wl,-rpath,{LIBDIR}", *libs, *after]
    executable = folder / source.stem
    subprocess.run(
        [*compiler, *OPTIMISED, *flags, source, "-o", executable, *link], check=True, cwd=folder
    )
    return executable


def runnable(program):
    """The command for a program that was built here, maybe for another machine."""
    return [*setting("emulator"), program]


def launcher(ranks):
    return [*setting("mpi_launch"), "-n", str(ranks)] if ranks else []


class Case(unittest.TestCase):
    """Each test gets an empty folder, self.dir, in which its commands run."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="sct-test-")
        self.addCleanup(folder.cleanup)
        self.dir = Path(folder.name)

    def call(self, *command, ranks=0, under=(), status=0, timeout=60, **env):
        """Runs a command with a timeout, and checks its exit status unless that is None. `under`
        comes before the launcher."""
        if isinstance(command[0], Path):
            command = (*runnable(command[0]), *command[1:])
        with subprocess.Popen(
            list(map(str, ("timeout", "-k", 2, timeout, *under, *launcher(ranks), *command))),
            env={**ENV, **{key: str(value) for key, value in env.items()}},
            cwd=self.dir,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                output = process.communicate(timeout=timeout + 5)
            except subprocess.TimeoutExpired:
                # timeout ends with the command, and may leave a child of it in its process group.
                os.killpg(process.pid, signal.SIGKILL)
                raise
        done = subprocess.CompletedProcess(process.args, process.returncode, *output)
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-4000:] + done.stderr[-4000:])
        return done

    def sct(self, *arguments, **options):
        return self.call(SCT, *arguments, **options)

    def load(self, name="sct-timings.json"):
        return json.loads((self.dir / name).read_text(encoding="utf-8"))

    def assert_holds(self, now, then, where=""):
        """Members may have been added, but none lost or changed."""
        if isinstance(then, dict):
            for key in then:
                self.assertIn(key, now, where)
                self.assert_holds(now[key], then[key], f"{where}.{key}")
        elif isinstance(then, list):
            self.assertEqual(len(now), len(then), where)
            for index, pair in enumerate(zip(now, then, strict=True)):
                self.assert_holds(*pair, f"{where}[{index}]")
        elif isinstance(then, float):
            self.assertAlmostEqual(now, then, delta=1e-12 * abs(then), msg=where)
        else:
            self.assertEqual(now, then, where)

    def timer(self, profile, name):
        """The one entry of a JSON profile's timers whose path ends in `name`."""
        found = [timer for timer in profile["timers"] if timer["path"][-1] == name]
        self.assertEqual(len(found), 1, [timer["path"] for timer in profile["timers"]])
        return found[0]
