"""Sampled functions, of programs that use known CPU times in scripted time."""

import json
import platform
import re
import subprocess
import time
import unittest

from harness import ENV, SCT, Case, build, main, needs, setting
from machine import build_job, exact, scripted

FIRST_SAFE_KERNEL = {"x86_64": (5, 10), "aarch64": (5, 16)}.get(platform.machine())


def can_sample(case):
    case = unittest.skipUnless(FIRST_SAFE_KERNEL, "sampling needs x86-64 or AArch64")(case)
    return unittest.skipIf(setting("emulator"), "an emulator's CPU time is not the program's")(case)


def sampled_functions(program, timer):
    """By the names that nm gives their offsets, so that it works without elfutils."""
    symbols = subprocess.check_output(["nm", program], text=True)
    names = {int(at, 16): name for at, name in re.findall(r"(\w+) T (\w+)", symbols)}
    return {
        names.get(function.get("offset"), function["name"]): function["time"]
        for function in timer.get("functions", [])
    }


@can_sample
class Sampling(Case):
    def run_sampled(self, *arguments, openmp=False, ranks=0, spinning=False, **env):
        if ranks:
            self.program = build_job("sampled.c", "-DWITH_MPI")
        else:
            self.program = build("sampled.c", openmp=openmp)
        command = ("run", "-o", "run.json", self.program, *arguments)
        self.sct(
            *command, ranks=ranks, under=scripted(spinning=spinning), **{"SCT_SAMPLE": 1} | env
        )
        return self.load("run.json")

    def functions(self, profile, timer):
        return sampled_functions(self.program, self.timer(profile, timer))

    def assert_times(self, profile, timer, statistic="max", **expected):
        times = {name: time[statistic] for name, time in self.functions(profile, timer).items()}
        self.assertEqual(exact(times), expected)

    def assert_shares(self, profile):
        self.assert_times(profile, "first", heavy=0.3, light=0.1)
        self.assert_times(profile, "second", heavy=0.1, light=0.3)

    def linked(self, case, **variables):
        self.program = build("sampled.c")
        self.call(self.program, case, "report", under=scripted(), SCT_OUT="json", **variables)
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
        self.call(
            self.program, "shares", under=scripted(), SCT_SAMPLE=1, SCT_SNAPSHOT_DIR="snapshots"
        )
        self.sct("report", "-o", "read.json", "snapshots")
        self.assert_shares(self.load("read.json"))

    @needs("cli")
    def test_the_real_kernel_sends_samples(self):
        self.program = build("sampled.c")
        env = {"SCT_SAMPLE": "1", "SCT_SNAPSHOT_DIR": "snapshots", "SCT_SNAPSHOT_INTERVAL": "0.05"}
        job = subprocess.Popen([self.program, "endless"], env=ENV | env, cwd=self.dir)
        self.addCleanup(job.wait)
        self.addCleanup(job.kill)
        deadline, functions = time.monotonic() + 60, {}
        while "heavy" not in functions:
            self.assertLess(time.monotonic(), deadline, functions)
            report = self.sct("report", "-f", "json", "snapshots", status=None).stdout
            if '"first"' in report:
                functions = self.functions(json.loads(report), "first")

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
        profile = self.run_sampled("team", openmp=True, spinning=True)
        self.assert_times(profile, "first", heavy=0.3, light=0.2)
        self.assertEqual(exact(profile["run"]["cpu_time"]["max"]), 0.8)

    @needs("cli", "intercept", "mpi")
    def test_ranks(self):
        profile = self.run_sampled("uneven", ranks=2)
        self.assert_times(profile, "first", "max", heavy=0.45)
        self.assert_times(profile, "first", "min", heavy=0.15)
        self.assertEqual(self.functions(profile, "first")["heavy"]["max_rank"], 1)

    @needs("cli", "intercept", "mpi")
    def test_polling_is_not_the_next_functions_time(self):
        """Polls that read the CPU clock would make the thread miss the kernel's ticks."""
        # No poll ends at the very moment of the send.
        profile = self.run_sampled("polling", 0.0101, ranks=2)
        self.assert_times(profile, "first", light=0.2, heavy=0.1)

    @needs("cli", "intercept")
    def test_no_room_for_pending_signals(self):
        command = (SCT, "run", build("sampled.c"), "forgotten")
        done = self.call("bash", "-c", 'ulimit -i 8 && exec "$@"', "-", *command, SCT_SAMPLE=1)
        self.assertIn("raise ulimit -i", done.stderr)
        self.assertIn("SCT summary", done.stderr)


if __name__ == "__main__":
    main()
