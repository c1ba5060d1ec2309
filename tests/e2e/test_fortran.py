"""The Fortran module: every call, both kinds of communicator, and the constants."""

import json
import re
import unittest

from harness import LIBDIR, PROGRAMS, SOURCE, Case, build, main, needs, setting

BINDINGS = {
    "mpi": ("-DBINDING=mpi", "-DCOMMUNICATOR=integer", "-DHANDLE(comm)=comm"),
    "mpi_f08": (
        "-DBINDING=mpi_f08",
        "-DCOMMUNICATOR=type(MPI_Comm)",
        "-DHANDLE(comm)=comm%MPI_VAL",
    ),
}
TOUR_REPORTS = [set(), {"outer loop", "inner"}, {"inner"}, {"outer loop"}]


def shown_timers(done):
    """The timers before the program's first heading, and after each."""
    parts = re.split(r"^== .*\n", done.stdout, flags=re.M)
    return [set(re.findall(r"(outer loop|inner|scratch) +\|", part)) for part in parts]


@needs("fortran")
class Module(Case):
    def profiles(self):
        return [json.loads(path.read_text()) for path in self.dir.glob("*.json*")]

    def test_reports_follow_the_programs_own_output_and_show_the_chosen_timer(self):
        done = self.call(build("fortran_tour.f90"))
        self.assertEqual(done.stderr, "")
        self.assertEqual(shown_timers(done), TOUR_REPORTS)

    def test_names_settings_counters_and_attributes_arrive(self):
        self.call(build("fortran_tour.f90"), SCT_OUT="json")
        profile = max(self.profiles(), key=lambda profile: len(profile["timers"]))
        self.assertEqual(
            {(timer["context"], *timer["path"]): timer["calls"] for timer in profile["timers"]},
            {("tour", "outer loop"): 1, ("tour", "outer loop", "inner"): 3, ("side", "inner"): 1},
        )
        self.assertEqual(self.timer(profile, "outer loop")["counters"], {"cells": 7.5})
        self.assertGreater(profile["rows"][0]["min"], 0)
        numbers = {"levels": 90, "cells": 5000000000, "cfl": 0.5, "dt": 0.1}
        texts = {"experiment name": "outer loop", "empty": ""}
        self.assertEqual(profile["attributes"], {**numbers, **texts})

    def test_timers_by_name_and_counts_of_every_kind(self):
        self.assertEqual(self.call(build("fortran_names.f90"), SCT_OUT="json").stderr, "")
        profile = self.load()
        calls = {timer["path"][-1]: timer["calls"] for timer in profile["timers"]}
        self.assertEqual(calls, {"odd": 3, "even": 3, "counts": 1})
        self.assertEqual(self.timer(profile, "counts")["counters"], {"cells": 5000000003.75})

    def test_progress_takes_amounts_of_every_kind(self):
        self.call(build("fortran_names.f90"), SCT_OUT="json")
        found = [(each["unit"], each["steps"], each["amount"]) for each in self.load()["progress"]]
        self.assertCountEqual(found, [("s", 2, 60.5), ("steps", 2, 5000000001)])

    def build_with_wide_integers(self, source):
        if "GNU Fortran" not in self.call(*setting("fc"), "--version", status=None).stdout:
            self.skipTest("the Fortran compiler is not gfortran")
        return build(source, "-fdefault-integer-8")

    def test_the_tour_with_64_bit_default_integers(self):
        done = self.call(self.build_with_wide_integers("fortran_tour.f90"))
        self.assertEqual(done.stderr, "")
        self.assertEqual(shown_timers(done), TOUR_REPORTS)

    def test_integers_of_both_sizes_in_one_call(self):
        done = self.call(self.build_with_wide_integers("fortran_wide.f90"))
        self.assertEqual(shown_timers(done), [set(), *[{"inner"}] * 8, {"inner", "scratch"}])
        self.assertIn("2147483647", done.stderr)

    def test_timers_by_name_do_nothing_when_disabled(self):
        done = self.call(build("fortran_names.f90"), SCT_ENABLE=0)
        self.assertEqual(done.stdout + done.stderr, "")

    def test_constants_are_those_of_the_header(self):
        header = (SOURCE / "include/sct.h").read_text()
        constants = dict(re.findall(r"#define (SCT_(?!COMM_)\w+) \(?(-?\d+)", header))
        self.assertGreaterEqual(len(constants), 10)
        lines = ["use sct", "implicit none", *(f"print *, {name}" for name in constants), "end"]
        (self.dir / "constants.f90").write_text("\n".join(lines) + "\n")
        printed = self.call(build(self.dir / "constants.f90")).stdout.split()
        self.assertEqual(printed, list(constants.values()))

    @needs("openmp")
    def test_threads_pass_names_at_once(self):
        self.call(build("fortran_threads.f90", openmp=True), SCT_OUT="json")
        calls = {timer["path"][-1]: timer["calls"] for timer in self.load()["timers"]}
        self.assertEqual(calls, {"x" * length: 10000 for length in (1, 21, 41, 61)})

    @needs("mpi")
    def test_communicators(self):
        others = [("alone", 1), ("alone", 1), ("global", 2), ("implied", 2)]
        defaults = {(): [("default context", 2)], ("split",): [("named", 1), ("named", 1)]}
        for binding, flags in BINDINGS.items():
            for arguments, default in defaults.items():
                with self.subTest(binding=binding, arguments=arguments):
                    self.setUp()
                    program = build("fortran_comms.F90", *flags)
                    self.call(program, *arguments, ranks=2, SCT_OUT="json")
                    timers = [timer for profile in self.profiles() for timer in profile["timers"]]
                    found = [(timer["context"], timer["ranks"]) for timer in timers]
                    self.assertCountEqual(found, default + others)


@needs("fortran")
@unittest.skipUnless((LIBDIR / "libsct.so").exists(), "built without shared libraries")
class OldBinaries(Case):
    def setUp(self):
        super().setUp()
        if "GNU Fortran" not in self.call(*setting("fc"), "--version", status=None).stdout:
            self.skipTest("the Fortran compiler is not gfortran")

    def test_one_that_was_linked_to_sct_1_runs(self):
        fc, library = setting("fc"), "libsct.so.1"
        shared = ("-shared", "-fPIC", f"-Wl,-soname,{library}")
        self.call(*fc, *shared, PROGRAMS / "sct1/sct.f90", "-o", library)
        self.call(*fc, PROGRAMS / "sct1/client.f90", f"./{library}", "-o", "client")
        (self.dir / library).unlink()
        done = self.call(self.dir / "client", LD_LIBRARY_PATH=LIBDIR, SCT_OUT="json")
        self.assertEqual(done.stderr, "")
        profile = self.load()
        self.assertEqual(
            [(timer["context"], timer["path"], timer["calls"]) for timer in profile["timers"]],
            [(context, ["step"], 1) for context in ("old model", "general", "global")],
        )
        numbers = {"int": 7, "long": 6000000000, "float": 0.25, "double": 0.1}
        self.assertEqual(profile["attributes"], {**numbers, "a string": "text"})

    def test_the_procedures_of_version_2_0_keep_their_names(self):
        names = """add_double add_float add_int add_long add_string init init_f08 new_context
            new_context_f08 sct_active sct_event sct_new_counter sct_new_global_context
            sct_new_timer sct_report sct_single_report sct_timer"""
        symbols = self.call("nm", "-D", "--defined-only", LIBDIR / "libsct.so").stdout
        self.assertEqual(set(names.split()) - set(re.findall(r"__sct_MOD_(\w+)", symbols)), set())


if __name__ == "__main__":
    main()
