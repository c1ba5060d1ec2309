"""Sampled functions. The programs use known CPU times, so a busy machine changes nothing."""

import os
import platform
import re
import subprocess
import unittest

from harness import SCT, Case, build, main, needs, real_time, setting

# A sample is 5 ms, and each end of a function can gain or lose one and a tick of the kernel's.
SLACK = 0.04
FIRST_SAFE_KERNEL = {"x86_64": (5, 10), "aarch64": (5, 16)}.get(platform.machine())


@unittest.skipUnless(FIRST_SAFE_KERNEL, "sampling needs x86-64 or AArch64")
@unittest.skipIf(setting("emulator"), "an emulator's CPU time is not the program's")
class Sampling(Case):
    def run_sampled(self, *arguments, flags=(), openmp=False, **options):
        self.program = build("sampled.c", *flags, openmp=openmp)
        options.setdefault("SCT_SAMPLE", 1)
        self.sct("run", "-o", "run.json", self.program, *arguments, **options)
        return self.load("run.json")

    def functions(self, profile, timer):
        """By the names that nm gives their offsets, so that it works without elfutils."""
        symbols = subprocess.check_output(["nm", self.program], text=True)
        names = {int(at, 16): name for at, name in re.findall(r"(\w+) T (\w+)", symbols)}
        return {
            names.get(function.get("offset"), function["name"]): function["time"]
            for function in self.timer(profile, timer).get("functions", [])
        }

    def assert_times(self, profile, timer, statistic="max", **expected):
        times = {name: time[statistic] for name, time in self.functions(profile, timer).items()}
        with real_time():
            for name, seconds in expected.items():
                self.assertAlmostEqual(times.get(name, 0), seconds, delta=SLACK, msg=times)
            self.assertLess(sum(times[name] for name in times.keys() - expected), SLACK, times)

    def run_spinning_ranks(self, case):
        flags = ("-DWITH_MPI",)
        return self.run_sampled(case, flags=flags, ranks=2, OMPI_MCA_mpi_yield_when_idle=0)

    def assert_shares(self, profile):
        self.assert_times(profile, "first", heavy=0.3, light=0.1)
        self.assert_times(profile, "second", heavy=0.1, light=0.3)

    def linked(self, case, **variables):
        self.program = build("sampled.c")
        self.call(self.program, case, "report", SCT_OUT="json", **variables)
        return self.load()

    def test_two_functions_in_two_timers(self):
        self.assert_shares(self.linked("shares", SCT_SAMPLE=1))

    def test_off_unless_asked_for(self):
        self.assertEqual(self.functions(self.linked("forgotten"), "first"), {})

    def test_reset_and_pause(self):
        self.assert_times(self.linked("forgotten", SCT_SAMPLE=1), "first", heavy=0.2)

    @needs("cli")
    def test_snapshots(self):
        self.program = build("sampled.c")
        self.call(self.program, "shares", SCT_SAMPLE=1, SCT_SNAPSHOT_DIR="snapshots")
        self.sct("report", "-o", "read.json", "snapshots")
        self.assert_shares(self.load("read.json"))

    @needs("cli", "intercept")
    def test_on_under_sct_run_where_it_is_harmless(self):
        kernel = tuple(map(int, re.findall(r"\d+", platform.release())[:2]))
        functions = self.functions(self.run_sampled("forgotten", SCT_SAMPLE=""), "first")
        self.assertEqual("heavy" in functions, kernel >= FIRST_SAFE_KERNEL)
        self.assertEqual(self.functions(self.run_sampled("forgotten", SCT_SAMPLE=0), "first"), {})

    @needs("cli", "intercept")
    def test_threads_that_block_all_signals_after_one_was_cancelled(self):
        self.assert_times(self.run_sampled("threads"), "(program)", light=0.2)

    @needs("cli", "intercept", "openmp")
    def test_spinning_threads_do_no_work(self):
        profile = self.run_sampled("team", openmp=True, OMP_WAIT_POLICY="active")
        self.assert_times(profile, "first", heavy=0.3, light=0.2)

    @needs("cli", "intercept", "mpi")
    def test_ranks(self):
        profile = self.run_spinning_ranks("uneven")
        self.assert_times(profile, "first", "max", heavy=0.45)
        self.assert_times(profile, "first", "min", heavy=0.15)
        self.assertEqual(self.functions(profile, "first")["heavy"]["max_rank"], 1)

    @needs("cli", "intercept", "mpi")
    def test_polling_on_a_shared_core_is_not_the_next_functions_time(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        light = self.functions(self.run_spinning_ranks("polling"), "first")["light"]
        with real_time():
            self.assertAlmostEqual(light["max"], 0.2, delta=3 * SLACK)  # it has ten pairs of ends

    @needs("cli", "intercept")
    def test_no_room_for_pending_signals(self):
        command = (SCT, "run", build("sampled.c"), "forgotten")
        done = self.call("bash", "-c", 'ulimit -i 8 && exec "$@"', "-", *command, SCT_SAMPLE=1)
        self.assertIn("raise ulimit -i", done.stderr)
        self.assertIn("SCT summary", done.stderr)


main()
