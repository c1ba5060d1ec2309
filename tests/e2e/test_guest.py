"""A correct program does the same with libsct as without it.

Each program of programs/guests runs alone, and then in each way of WAYS. Its output, its files and
its exit status must be equal. A new feature adds its option to EVERY_VARIABLE or EVERY_OPTION.
"""

import re
import resource
import shutil
import unittest

from annotated import kokkos_options, nvtx_flags
from gpu_programs import stand_in
from harness import SCT, Case, build, have, main, needs, setting

FORMATS = "file,json,csv,html,cubex" + (",hdf5" if have("hdf5") else "")
EVERY_VARIABLE = {
    "SCT_OUT": FORMATS,
    "SCT_CALLSTATS": "1",
    "SCT_SAMPLE": "1",
    "SCT_GPU": "1",
    "SCT_NESTEDTIMERS": "1",
    "SCT_EVENT_LIST": "perf::TASK-CLOCK,perf::PAGE-FAULTS",
    "SCT_EVENT_EVERY": "2",
    "SCT_NVTX": "1",
    "SCT_SNAPSHOT_DIR": "../reports/snapshots",
    "SCT_SNAPSHOT_INTERVAL": "0.01",
}
EVERY_OPTION = ("--ideal", "-o", "../reports/run.json")

# A name; whether the program has timers; the options of sct run, if it is used; the variables.
WAYS = [
    ("linked", True, None, {"SCT_OUT": "json"}),
    ("linked, every option", True, None, EVERY_VARIABLE),
]
if have("cli") and have("intercept"):
    WAYS += [
        ("run", False, (), {}),
        ("run, every option", True, EVERY_OPTION, EVERY_VARIABLE),
    ]

# The lines of stderr that language runtimes and MPI write when a program has gone wrong.
COMPLAINT = re.compile(r"^(?:Note: |STOP|Program received|\*\*\* |Abort|Fatal).*", re.MULTILINE)


class Guest(Case):
    def outcome(self, command, ranks, **variables):
        """What a command prints and leaves in an empty folder. Reports go to the one beside it."""
        top = self.dir
        for folder in ("work", "reports"):
            shutil.rmtree(top / folder, ignore_errors=True)
            (top / folder).mkdir()
        self.dir = top / "work"
        done = self.call(*command, ranks=ranks, status=None, timeout=40, **variables)
        files = {path.name: path.read_bytes() for path in self.dir.iterdir()}
        self.dir = top
        return (done.returncode, done.stdout, COMPLAINT.findall(done.stderr), files), done.stderr

    def compare(self, source, *arguments, flags=(), libs=(), ranks=0, openmp=False, status=0):
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        flags = (*flags, *(["-DWITH_MPI"] if ranks else []))
        plain = build(f"guests/{source}", *flags, openmp=openmp, libs=(*libs,))
        timed = build(f"guests/{source}", *flags, "-DTIMED", openmp=openmp, libs=("-lsct", *libs))
        alone, errors = self.outcome((plain, *arguments), ranks)
        self.assertEqual(alone[0], status, errors)
        self.assertTrue(alone[1], "a program that prints nothing proves nothing")
        for way, has_timers, options, variables in WAYS:
            with self.subTest(way, arguments=arguments, ranks=ranks, openmp=openmp):
                prefix = () if options is None else (SCT, "run", *options)
                command = (*prefix, timed if has_timers else plain, *arguments)
                if has_timers:
                    variables = {**variables, "SCT_FILENAME": "../reports/timers"}
                outcome, errors = self.outcome(command, ranks, **variables)
                self.assertEqual(outcome, alone, errors)
                if has_timers:
                    self.assertTrue(list(self.dir.glob("reports/timers*")), errors)
                elif status == 0:
                    self.assertIn("SCT summary", errors)

    def test_floating_point_state(self):
        self.compare("traps.c")
        self.compare("traps.c", "trap", openmp=have("openmp"))

    @needs("mpi", "openmp")
    def test_floating_point_state_of_a_hybrid_program(self):
        self.compare("traps.c", "trap", openmp=True, ranks=2)

    @needs("fortran")
    def test_fortran(self):
        self.compare("traps.F90")
        self.compare("traps.F90", flags=self.fortran_traps(), openmp=have("openmp"))

    @needs("fortran", "mpi", "openmp")
    def test_hybrid_fortran(self):
        self.compare("traps.F90", flags=self.fortran_traps(), openmp=True, ranks=2)

    def fortran_traps(self):
        if "GNU Fortran" not in self.call(*setting("fc"), "--version").stdout:
            self.skipTest("the flag for traps is gfortran's")
        return ("-ffpe-trap=invalid,zero,overflow",)

    def test_children(self):
        self.compare("children.c")

    @unittest.skipIf(setting("emulator"), "the emulator cannot start threads in a forked child")
    def test_a_fork_beside_the_first_call(self):
        self.compare("first_call.c")

    def test_files(self):
        self.compare("files.c")

    def test_signals(self):
        self.compare("signals.c")

    def test_taking_over_all_signals(self):
        self.compare("all_signals.c", "stay")
        self.compare("all_signals.c", "exec")

    def test_early_exits(self):
        statuses = {"exit": 9, "_exit": 3, "quick_exit": 4, "handler": 15, "thread": 8, "exec": 7}
        statuses |= {"closed": 9, "abort": -6, "fault": -11, "killed": -15}
        for way, status in statuses.items():
            self.compare("exits.c", way, status=status)

    @unittest.skipIf(setting("emulator"), "the emulator fails an assertion once main has ended")
    def test_the_main_thread_ends_first(self):
        self.compare("exits.c", "pthread_exit")

    @needs("hdf5")
    def test_its_own_hdf5(self):
        self.compare("own_hdf5.c", flags=setting("hdf5_cflags"), libs=setting("hdf5_libs"))

    @needs("papi")
    def test_its_own_papi(self):
        self.compare("own_papi.c", flags=setting("papi_cflags"), libs=setting("papi_libs"))

    @needs("mpi")
    def test_its_own_mpi_layer_and_callbacks(self):
        self.compare("own_mpi_layer.c", ranks=2)

    def test_nvtx(self):
        self.compare("nvtx.c", flags=nvtx_flags(), libs=("-ldl",))

    @needs("cuda")
    def test_a_gpu(self):
        self.compare("gpu.c", libs=stand_in())

    def test_kokkos(self):
        flags, libs = kokkos_options()
        self.compare("kokkos.cpp", flags=flags, libs=libs)


main()
