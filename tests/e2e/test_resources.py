"""A rank's cores and memory, and leaving part of a run out."""

import unittest
from pathlib import Path

from harness import Case, build, main, needs, real_time, setting


class Resources(Case):
    def profile(self, case, **env):
        self.call(build("resources.c"), case, SCT_OUT="json", SCT_CALLSTATS=1, **env)
        return self.load()

    def growth(self, profile):
        return {
            timer["path"][-1]: timer.get("metrics", {}).get("memory_growth", 0) / 1e6
            for timer in profile["timers"]
        }

    @unittest.skipIf(setting("emulator"), "an emulator's own memory grows with the program's")
    def test_growth_is_charged_to_the_timer_that_touched_the_memory(self):
        for nested in (0, 1):
            with self.subTest(nested=nested):
                profile = self.profile("grow", SCT_NESTEDTIMERS=nested)
                growth = self.growth(profile)
                # A sanitizer's shadow memory adds to each.
                self.assertGreater(growth["setup"], 195)
                self.assertAlmostEqual(growth["model"] / growth["setup"], 1.25, delta=0.03)
                self.assertEqual(growth["step"], 0)
                self.assertGreater(profile["run"]["peak_memory"]["mean"], 250e6)

    def test_threads_that_have_ended_count(self):
        run = self.profile("crowd")["run"]
        self.assertGreater(run["cpu_time"]["mean"], 0.39)
        if not Path("/proc/self/schedstat").exists():
            self.skipTest("this kernel does not say how long threads wait")
        with real_time():
            self.assertGreater(run["core_wait"]["mean"], 0.15)

    def test_only_the_measured_time_counts(self):
        profile = self.profile("leave_out")
        with real_time():
            self.assertAlmostEqual(profile["run"]["cpu_time"]["mean"], 0.25, delta=0.06)
        self.assertGreater(profile["run"]["paused"], 0.19)
        self.assertLess(self.growth(profile)["model"], 10)


@needs("mpi", "cli", "intercept")
class Pcontrol(Case):
    def check(self, program, *options):
        self.sct("run", "-o", "run.json", *options, program, ranks=2)
        profile = self.load("run.json")
        whole = self.timer(profile, "(program)")
        calls = {operation["name"]: operation["calls"] for operation in whole["operations"]}
        self.assertEqual(calls, {"MPI_Barrier": 2})
        return profile["run"], whole

    def test_c(self):
        for options in ((), ("--ideal",)):
            with self.subTest(options=options):
                run, whole = self.check(build("pcontrol.c", libs=()), *options)
                self.assertGreater(run["paused"], 0.39)
                self.assertLess(whole["time"]["min"], run["elapsed"] - 0.39)

    @needs("fortran")
    def test_fortran(self):
        for flags in ((), ("-DF08",)):
            with self.subTest(flags=flags):
                self.check(build("pcontrol.F90", *flags, libs=()))


if __name__ == "__main__":
    main()
