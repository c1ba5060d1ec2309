"""What the guest tests share: a correct program does the same with libsct as without it.

Each program of programs/guests runs alone, and then in each way of WAYS. Its output, its files and
its exit status must be equal. A new feature adds its option to EVERY_VARIABLE or EVERY_OPTION.
"""

import re
import resource
import shutil

from harness import SCT, Case, build, have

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


class GuestCase(Case):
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
