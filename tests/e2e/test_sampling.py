"""Sampled functions, of programs that use known CPU times in scripted time."""

import json
import os
import platform
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from harness import ENV, SCT, Case, build, main, needs, setting
from machine import build_job, exact, scripted

SUPPORTED = platform.machine() in ("x86_64", "aarch64")
MISSING = "(not sampled)"


def can_sample(case):
    case = unittest.skipUnless(SUPPORTED, "sampling needs x86-64 or AArch64")(case)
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
        self.await_sample(self.program, SCT_SAMPLE="1")

    def await_sample(self, *command, **variables):
        env = ENV | variables | {"SCT_SNAPSHOT_DIR": "snapshots", "SCT_SNAPSHOT_INTERVAL": "0.05"}
        job = subprocess.Popen([*command, "endless"], env=env, cwd=self.dir)
        self.addCleanup(job.wait)
        self.addCleanup(job.kill)
        deadline, functions = time.monotonic() + 60, {}
        while "heavy" not in functions:
            self.assertLess(time.monotonic(), deadline, functions)
            report = self.sct("report", "-f", "json", "snapshots", status=None).stdout
            if '"first"' in report:
                functions = self.functions(json.loads(report), "first")
        return job

    def old_kernel(self, perf):
        """What a command runs under to find Linux 2.6, with perf_event_open allowed or refused."""
        launcher = build("old_kernel.c", libs=())
        done = self.call(launcher, perf, "true", status=None)
        if done.returncode:
            self.skipTest(done.stderr)
        return (launcher, perf)

    @needs("cli", "intercept")
    def test_an_old_kernel_samples_without_a_posix_timer_or_a_descriptor(self):
        self.program = build("sampled.c")
        job = self.await_sample(
            *self.old_kernel("allowed"), SCT, "run", self.program, SCT_EVENTCOUNTERS="0"
        )
        job.send_signal(signal.SIGSTOP)
        os.waitpid(job.pid, os.WUNTRACED)
        process = Path(f"/proc/{job.pid}")
        self.assertIn("[perf_event]", (process / "maps").read_text())
        self.assertNotIn("anon_inode:[perf_event]", map(os.readlink, (process / "fd").iterdir()))
        if (process / "timers").exists():
            self.assertEqual((process / "timers").read_text(), "")

    @needs("cli", "intercept")
    def test_the_task_clock_goes_unnoticed(self):
        program = build("guests/all_signals.c", libs=())
        done = self.call(*self.old_kernel("allowed"), SCT, "run", program, "stay")
        self.assertEqual(done.stdout, self.call(program, "stay").stdout)
        self.assertNotIn("perf_event_open is refused", done.stderr)

    @needs("cli", "intercept")
    def test_an_old_kernel_that_refuses_perf(self):
        self.program = build("sampled.c")
        command = (*self.old_kernel("refused"), SCT, "run", "-o", "run.json", self.program)
        self.assertIn("perf_event_open is refused", self.call(*command, "forgotten").stderr)
        self.assertEqual(self.functions(self.load("run.json"), "first"), {})
        self.await_sample(*command, SCT_SAMPLE="1")

    @needs("cli", "intercept")
    def test_on_under_sct_run(self):
        self.assert_times(self.run_sampled("forgotten", SCT_SAMPLE=""), "first", heavy=0.2)
        self.assertEqual(self.functions(self.run_sampled("forgotten", SCT_SAMPLE=0), "first"), {})

    @needs("cli", "intercept")
    def test_threads_shorter_than_a_period(self):
        self.assert_times(self.run_sampled("brief"), "(program)", heavy=0.3)

    @needs("cli", "intercept", "openmp")
    def test_nested_teams(self):
        profile = self.run_sampled("nested", openmp=True, spinning=True)
        self.assert_times(profile, "first", heavy=0.36, light=0.42)
        self.assert_times(profile, "(program)")

    @needs("cli", "intercept", "openmp")
    def test_a_teams_construct(self):
        profile = self.run_sampled("league", openmp=True, KMP_TEAMS_THREAD_LIMIT=2)
        self.assert_times(profile, "first", heavy=0.2, light=0.1)

    @needs("cli", "intercept", "openmp")
    def test_a_team_that_another_thread_opens(self):
        profile = self.run_sampled("other_team", openmp=True)
        self.assert_times(profile, "(program)", heavy=0.2, light=0.16)

    @needs("cli", "intercept")
    def test_a_thread_that_cannot_be_sampled_is_a_row(self):
        profile = self.run_sampled("unreachable")
        self.assert_times(profile, "(program)", light=0.1, **{MISSING: 0.3})
        summary = self.sct("report", "run.json").stdout
        self.assertRegex(summary, r"\(not sampled\) \? +75.0% +300 ms")
        self.assertIn("Some threads are not sampled", summary)
        self.assertIn("The largest piece of work is light", summary)

    @needs("cli", "intercept")
    def test_time_between_ticks_is_not_the_next_functions(self):
        """It gets only the one sample that was overdue."""
        profile = self.run_sampled("dodging")
        self.assert_times(profile, "first", light=0.1, heavy=0.104)
        self.assert_times(profile, "(program)", **{MISSING: 0.096})
        profile = self.run_sampled("dodging_in_a_pause")
        self.assert_times(profile, "first", light=0.1, heavy=0.104)
        self.assert_times(profile, "(program)")

    @needs("cli", "intercept")
    def test_sampling_goes_on_after_pthread_cancel(self):
        for whom in ("another", "itself"):
            self.assert_times(self.run_sampled("cancelling", whom), "(program)", heavy=0.2)

    @needs("cli", "intercept")
    def test_a_library_that_is_unloaded(self):
        """The definitions only make two builds of it."""
        plugins = [
            str(build("sampled_plugin.c", "-shared", "-fPIC", f"-DNUMBER={number}", libs=()))
            for number in (1, 2)
        ]
        functions = self.timer(self.run_sampled("plugins", *plugins), "(program)")["functions"]
        times = {function.get("object"): function["time"]["max"] for function in functions}
        self.assertEqual(exact(times), {plugins[0]: 0.3, plugins[1]: 0.1})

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
        self.assert_times(profile, "first", "max", heavy=0.48)
        self.assert_times(profile, "first", "min", heavy=0.16)
        self.assert_times(profile, "(program)")
        self.assertEqual(self.functions(profile, "first")["heavy"]["max_rank"], 1)

    @needs("cli", "intercept", "mpi", "openmp", "elfutils")
    def test_the_parts_of_a_function_add_up_on_each_rank(self):
        program = build_job("split_function.c", "-g", openmp=True)
        for ranks in (2, 18):
            folder = f"snapshots-{ranks}"
            command = ("run", "-o", "run.json", program)
            self.sct(*command, ranks=ranks, under=scripted(), SCT_SAMPLE=1, SCT_SNAPSHOT_DIR=folder)
            self.sct("report", folder, "-o", "saved.json")
            for file in ("run.json", "saved.json"):
                (solve,) = self.timer(exact(self.load(file)), "(program)")["functions"]
                extremes = [solve["time"][key] for key in ("min", "max", "max_rank")]
                self.assertEqual((solve["name"], *extremes), ("solve", 0.44, 0.54, 1))

    @needs("cli", "intercept", "mpi")
    def test_ranks_that_miss_some_ticks_keep_their_time(self):
        profile = self.run_sampled("turns", ranks=2)
        self.assert_times(profile, "first", heavy=0.16)
        self.assert_times(profile, "(program)")

    @needs("cli", "intercept", "mpi")
    def test_polling_is_not_the_next_functions_time(self):
        """Polls that read the CPU clock would make the thread miss the kernel's ticks."""
        # No poll ends at the very moment of the send.
        profile = self.run_sampled("polling", 0.0121, ranks=2)
        self.assert_times(profile, "first", light=0.2, heavy=0.12)

    @needs("cli", "intercept")
    def test_no_room_for_pending_signals(self):
        command = (SCT, "run", build("sampled.c"), "forgotten")
        done = self.call("bash", "-c", 'ulimit -i 8 && exec "$@"', "-", *command, SCT_SAMPLE=1)
        self.assertRegex(done.stderr, r"raise\sulimit\s-i")
        self.assertIn("SCT summary", done.stderr)


if __name__ == "__main__":
    main()
