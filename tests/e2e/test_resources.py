"""A rank's cores and memory, and leaving part of a run out."""

import unittest

from harness import SANITIZED, Case, build, main, needs, setting
from machine import build_job, exact, scripted


class Resources(Case):
    def profile(self, case, cores=None, **env):
        program = build("resources.c")
        self.call(program, case, under=scripted(cores), SCT_OUT="json", SCT_CALLSTATS=1, **env)
        return exact(self.load())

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
        run = self.profile("crowd", cores=1)["run"]
        self.assertEqual((run["cpu_time"]["mean"], run["core_wait"]["mean"]), (0.4, 0.4))

    def test_no_wait_is_given_without_the_threads_that_ended_unseen(self):
        for case in "untimed", "brief":
            with self.subTest(case):
                run = self.profile(case, cores=1)["run"]
                self.assertEqual(run["cpu_time"]["mean"], 0.4)
                self.assertNotIn("core_wait", run)

    @needs("cli", "intercept")
    @unittest.skipIf(SANITIZED, "a sanitizer may start threads before libsct can")
    def test_sct_run_sees_threads_that_have_no_timer(self):
        self.sct("run", "-o", "run.json", build("resources.c"), "untimed", under=scripted(1))
        run = exact(self.load("run.json"))["run"]
        self.assertEqual((run["cpu_time"]["mean"], run["core_wait"]["mean"]), (0.4, 0.4))

    def test_waiting_is_divided_between_brief_pauses_and_the_rest(self):
        run = self.profile("pause_often", cores=1)["run"]
        self.assertEqual((run["cpu_time"]["mean"], run["core_wait"]["mean"]), (0.2, 0.2))

    def test_only_the_measured_time_counts(self):
        profile = self.profile("leave_out")
        self.assertEqual(
            (profile["run"]["cpu_time"]["mean"], profile["run"]["paused"]), (0.2, 0.25)
        )
        self.assertLess(self.growth(profile)["model"], 10)


@needs("mpi", "cli", "intercept")
class Pcontrol(Case):
    def check(self, program, *options):
        self.sct("run", "-o", "run.json", *options, program, ranks=2, under=scripted())
        profile = exact(self.load("run.json"))
        whole = self.timer(profile, "(program)")
        calls = {operation["name"]: operation["calls"] for operation in whole["operations"]}
        self.assertEqual(calls, {"MPI_Barrier": 2})
        return profile["run"], whole

    def test_c(self):
        for options in ((), ("--ideal",)):
            with self.subTest(options=options):
                run, whole = self.check(build_job("pcontrol.c", libs=()), *options)
                self.assertEqual(run["paused"], 0.4)
                self.assertEqual((whole["time"]["min"], whole["time"]["max"]), (0.1, 0.1))

    @needs("fortran")
    def test_fortran(self):
        for flags in ((), ("-DF08",)):
            with self.subTest(flags=flags):
                self.check(build_job("pcontrol.F90", *flags, libs=()))


if __name__ == "__main__":
    main()
