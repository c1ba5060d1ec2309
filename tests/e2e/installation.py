"""Uses an installed libsct from outside the source tree. `make installcheck` runs this, and gives
the folders of the installation as NAME=PATH."""

import os
import re
import shlex
import shutil
import sys
import unittest
from pathlib import Path

from harness import Case, have, main, needs, setting

FOLDERS = {name: Path(path) for name, path in (word.split("=", 1) for word in sys.argv[1:])}
LIBDIR, PREFIX = FOLDERS["libdir"], FOLDERS["prefix"]
EXAMPLES = FOLDERS["docdir"] / "examples"
SCT = FOLDERS["bindir"] / "sct"
FAKE_LIBDIR = Path(f"{PREFIX}_nosct/lib")
SHARED = (LIBDIR / "libsct.so").exists()
SMALL = ("--size=40", "--steps=20")
MATMUL_ROW = r"matmul +\|"


class Installed(Case):
    def compile(self, example, package="sct", libdir=LIBDIR):
        query = ["pkg-config", "--cflags", "--libs", *([] if SHARED else ["--static"]), package]
        flags = shlex.split(self.call(*query, PKG_CONFIG_PATH=libdir / "pkgconfig").stdout)
        compiler = setting("fc" if example.endswith(".f90") else "cc")
        if example == "heat.c":
            flags += [*setting("openmp_flags"), "-lm"]
        self.call(*compiler, EXAMPLES / example, "-o", "program", *flags)
        return self.dir / "program"

    def start(self, *command, libdir=LIBDIR, **options):
        return self.call(*command, LD_LIBRARY_PATH=libdir, **options)

    def assert_has_efficiencies(self):
        efficiency = self.timer(self.load(), "(program)")["efficiency"]
        self.assertEqual(efficiency["inputs"]["cpus"], 4)
        self.assertTrue(0 < efficiency["parallel"] <= 1, efficiency)


class PkgConfig(Installed):
    def test_c(self):
        self.assertRegex(self.start(self.compile("serial.c")).stdout, r"harmonic series +\|")

    @needs("fortran")
    def test_fortran(self):
        self.assertRegex(self.start(self.compile("ipc.f90")).stdout, MATMUL_ROW)

    @needs("mpi", "openmp", "intercept")
    def test_intercept(self):
        self.start(self.compile("heat.c", "sct-intercept"), *SMALL, ranks=2, SCT_OUT="json")
        self.assert_has_efficiencies()


@unittest.skipUnless(shutil.which("cmake"), "there is no cmake on PATH")
class CMake(Installed):
    def configure(self, source, status=0):
        compilers = {"CC": shlex.join(setting("cc")), "FC": shlex.join(setting("fc"))}
        arguments = ["-S", source, "-B", "build", f"-Dsct_DIR={LIBDIR}/cmake/sct"]
        return self.call("cmake", *arguments, status=status, timeout=300, **compilers)

    def test_the_examples_build_and_find_the_library(self):
        self.configure(EXAMPLES)
        self.call("cmake", "--build", "build", timeout=300)
        built = self.dir / "build"
        self.assertRegex(self.call(built / "serial").stdout, r"harmonic series +\|")
        if have("fortran"):
            self.assertRegex(self.call(built / "ipc").stdout, MATMUL_ROW)
        if have("mpi") and have("openmp") and have("intercept"):
            self.call(built / "heat-intercepted", *SMALL, ranks=2, SCT_OUT="json")
            self.assert_has_efficiencies()

    def test_what_is_not_there_is_refused(self):
        for request, message in (("COMPONENTS upc", "built without upc"), ("99", '"99"')):
            (self.dir / "CMakeLists.txt").write_text(
                "cmake_minimum_required(VERSION 3.12)\nproject(user NONE)\n"
                f"find_package(sct {request} REQUIRED)\n"
            )
            self.assertIn(message, self.configure(".", status=1).stderr)


@needs("cli")
class Command(Installed):
    @needs("mpi", "openmp", "intercept")
    def test_run_finds_its_library(self):
        heat = self.compile("heat.c")
        self.call(SCT, "run", "-o", "sct-timings.json", heat, *SMALL, ranks=2)
        self.assert_has_efficiencies()

    @needs("mpi")
    def test_baseline_finds_its_helper(self):
        self.call(SCT, "baseline", "--memory=0.01", ranks=2, timeout=300)
        self.assertEqual(self.load("sct-baseline.json")["ranks"], 2)

    def test_the_manuals_and_the_completion_are_in_place(self):
        for page in ("man1/sct.1", "man3/sct.3", "man7/sct-environment.7"):
            self.assertIn(".SH NAME", (FOLDERS["mandir"] / page).read_text())
        completion = FOLDERS["datadir"] / "bash-completion/completions/sct"
        shown = self.call("bash", "-c", 'source "$0" && complete -p sct', completion).stdout
        self.assertIn("-F _sct", shown)


@needs("cli", "mpi", "openmp", "intercept", "fortran")
@unittest.skipUnless(
    SHARED and setting("mpi_launch") == ["mpirun"], "the manual uses the default MPI"
)
class Manual(Installed):
    def follow(self, page):
        """Saves the page's programs, and runs its commands."""
        text = (FOLDERS["docdir"] / page).read_text()
        for name, program in re.findall(r"Save this as `(.*?)`:\n\n```\w+\n(.*?)```", text, re.S):
            (self.dir / name).write_text(program)
        script = "".join(re.findall(r"```sh\n(.*?)```", text, re.S))
        paths = {
            "PATH": f"{SCT.parent}:{os.environ['PATH']}",
            "PKG_CONFIG_PATH": LIBDIR / "pkgconfig",
        }
        done = self.start("bash", "-e", "-c", script, timeout=300, **paths)
        return " ".join(done.stdout.split())

    def test_timers(self):
        shown = self.follow("timers.md")
        for part in ("series |", "SCT summary of ./sums", "waves |"):
            self.assertIn(part, shown)
        self.assertIn('"series"', (self.dir / "sums.html").read_text())

    def test_tutorial(self):
        shown = self.follow("tutorial.md")
        self.assertRegex(shown, "CPUs On 1 On 2 On 4 .*Load balance")
        self.assertRegex(shown, r"The run went from [\d.]+ m?s to [\d.]+ m?s \(")
        self.assertIn('"name": "rows"', (self.dir / "report.html").read_text())
        self.assertIn("Load balance", (self.dir / "scaling.html").read_text())


@needs("fakelib")
class Fakelib(Installed):
    def assert_silent(self, done, own_lines):
        self.assertEqual((len(done.stdout.splitlines()), done.stderr), (own_lines, ""))
        self.assertEqual([path.name for path in self.dir.iterdir()], ["program"])

    def test_a_program_built_against_it_reports_nothing(self):
        program = self.compile("serial.c", libdir=FAKE_LIBDIR)
        self.assert_silent(self.start(program, libdir=FAKE_LIBDIR, SCT_OUT="stdout,json"), 1)

    @needs("fortran")
    def test_so_does_one_in_fortran(self):
        program = self.compile("ipc.f90", libdir=FAKE_LIBDIR)
        self.assert_silent(self.start(program, libdir=FAKE_LIBDIR), 3)

    @needs("mpi", "openmp", "intercept")
    def test_it_stands_in_for_the_real_one_at_run_time(self):
        heat = self.compile("heat.c", "sct-intercept")
        self.assert_silent(self.start(heat, *SMALL, ranks=2, libdir=f"{FAKE_LIBDIR}:{LIBDIR}"), 1)


if __name__ == "__main__":
    del sys.argv[1:]
    main()
