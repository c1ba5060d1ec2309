"""The Fortran module: every call, both kinds of communicator, and the constants."""

import json
import re

from harness import SOURCE, Case, build, main, needs

BINDINGS = {
    "mpi": ("-DBINDING=mpi", "-DCOMMUNICATOR=integer", "-DHANDLE(comm)=comm"),
    "mpi_f08": (
        "-DBINDING=mpi_f08",
        "-DCOMMUNICATOR=type(MPI_Comm)",
        "-DHANDLE(comm)=comm%MPI_VAL",
    ),
}


@needs("fortran")
class Module(Case):
    def profiles(self):
        return [json.loads(path.read_text()) for path in self.dir.glob("*.json*")]

    def test_reports_follow_the_programs_own_output_and_show_the_chosen_timer(self):
        done = self.call(build("fortran_tour.f90"))
        self.assertEqual(done.stderr, "")
        parts = re.split(r"^== .*\n", done.stdout, flags=re.M)
        shown = [set(re.findall(r"(outer loop|inner|scratch) +\|", part)) for part in parts]
        self.assertEqual(shown, [set(), {"outer loop", "inner"}, {"inner"}, {"outer loop"}])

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


if __name__ == "__main__":
    main()
