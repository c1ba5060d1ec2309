"""Jobs of several ranks, through sct report and sct watch."""

import contextlib
import json
import os
import pty
import signal
import subprocess
import termios
import time

from harness import ENV, SCT, SOURCE, have, main, needs
from snapshot_case import SnapshotCase, script, task

# Rank 0 waits in halo for rank 1, which never leaves radiation.
HANG = "start=total calls=5 1:calls=2 0:start=halo 1:start=radiation ready 1:hang barrier"
HUNG = ("rank 0 in halo for", "rank 1 in radiation for", "within total")


def rows_of(profile):
    return {(r["rank"], r["path"][-1]): (r["calls"], r["running"]) for r in profile["rows"]}


HUNG_ROWS = {
    (0, "total"): (1, True),
    (0, "work"): (5, False),
    (0, "halo"): (1, True),
    (1, "total"): (1, True),
    (1, "work"): (7, False),
    (1, "radiation"): (1, True),
}


@needs("cli", "mpi")
class UnderMpi(SnapshotCase):
    def test_a_killed_job_yields_its_calls_and_where_each_rank_was_stuck(self):
        job = self.start(f"mpi init {HANG}", ranks=2, interval=0.1)
        self.watch_until(*HUNG)
        self.kill(job)
        self.assertEqual(rows_of(self.merged()), HUNG_ROWS)
        done = self.sct("report", "snaps")
        for part in HUNG:
            self.assertIn(part, " ".join(done.stdout.split()))
        for extension in ["txt", "csv", "html", "cubex", *["h5"] * have("hdf5")]:
            self.sct("report", "-o", f"job.{extension}", "snaps")
            self.assertIn(b"radiation", (self.dir / f"job.{extension}").read_bytes())

    def test_sigterm_reaches_ranks_that_started_before_mpi(self):
        job = self.start(f"init mpi {HANG}", ranks=2)
        for pid in job.pids:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        job.communicate(timeout=60)
        self.assertIn("got SIGTERM in", self.sct("watch", "snaps").stdout)
        self.assertEqual(self.merged()["run"]["ranks"], 2)

    def test_the_rank_that_calls_mpi_abort_is_saved(self):
        words = "mpi init calls=3 start=stuck barrier 1:mpi-abort=5 hang".split()
        for prefix in [(), *[(SCT, "run")] * have("intercept")]:
            with self.subTest(prefix):
                self.call(*prefix, script(), *words, ranks=2, status=5, SCT_SNAPSHOT_DIR="snaps")
                self.assertIn("rank 1 aborted the job in stuck", self.sct("watch", "snaps").stdout)
                self.assertEqual(rows_of(self.merged())[1, "work"], (3, False))

    def test_jobs_that_share_a_folder_stay_apart(self):
        first = self.start("mpi init calls=1 ready hang", ranks=2, interval=1000)
        self.run_script("mpi init calls=10 end-mpi", ranks=2)
        os.kill(first.pids[0], signal.SIGTERM)
        first.communicate(timeout=60)
        done = self.sct("report", "-f", "json", "snaps")
        self.assertEqual(self.timer(json.loads(done.stdout), "work")["calls"], 20)
        self.assertIn("newest of 2 jobs", done.stderr)
        self.assertEqual([len(job) for job in self.jobs()], [12, 12])
        self.assertLessEqual(min(self.calls("--job", job)["work"] for job in self.jobs()), 2)

    def test_communicators_keep_their_contexts_apart(self):
        self.run_script("mpi init-apart calls=1 context=part calls=10 end-mpi", ranks=3)
        found = [(t["context"], t["ranks"], t["calls"]) for t in self.merged()["timers"]]
        expected = [("air", 1, 1), ("ocean", 2, 2), ("part", 1, 10), ("part", 2, 20)]
        self.assertEqual(sorted(found), expected)

    @needs("intercept")
    def test_sct_run_finds_the_late_rank_without_timers(self):
        self.start("mpi ready 1:hang barrier", 2, 0.1, (SCT, "run"))
        screen = self.watch_until("rank 0 in an MPI call for", "rank 1 in no timer")
        self.assertIn("2 of 2 ranks", screen)
        # The hang has to outgrow the time before it to become the headline.
        deadline = time.monotonic() + 60
        while "may have hung" not in json.dumps(self.merged()["diagnosis"]):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)

    @needs("intercept")
    def test_sct_run_through_a_wrapper_script(self):
        prefix = (SCT, "run", "--snapshots", "snaps", "sh", "-c", '"$@"; true', "sh")
        job = self.start(f"mpi barrier {HANG}", 2, 0.1, prefix, SCT_SNAPSHOT_DIR="")
        self.watch_until(*HUNG)
        self.kill(job)
        program = {(rank, "(program)"): (1, True) for rank in (0, 1)}
        self.assertEqual(rows_of(self.merged()), {**HUNG_ROWS, **program})


@needs("cli")
class UnderSlurm(SnapshotCase):
    def test_missing_and_stale_ranks_are_named(self):
        words = "init calls=3 start=step ready hang"
        first = self.start(words, interval=0.05, **task(1, 4))
        self.watch_until("rank 1 in step")
        self.kill(first)
        self.start(words, interval=0.05, **task(2, 4))
        self.watch_until("Missing: ranks 0, 3,", "Stale: rank 1,")
        for extension in ["txt", "json", "csv", "html", "cubex", *["h5"] * have("hdf5")]:
            said = self.sct("report", "-o", f"job.{extension}", "snaps").stderr
            self.assertIn("Missing: ranks 0, 3,", said)
            self.assertIn("Stale: rank 1,", said)
        profile = self.load("job.json")
        self.assertEqual((profile["run"]["ranks"], self.timer(profile, "work")["calls"]), (4, 6))

    def test_programs_that_follow_each_other_in_one_step_stay_apart(self):
        for calls in (1, 10):
            for rank in (0, 1):
                self.run_script(f"calls={calls}", **task(rank, 2))
        self.assertEqual([self.calls("--job", job)["work"] for job in self.jobs()], [2, 20])


@needs("cli")
class OnATerminal(SnapshotCase):
    def open_terminal(self, *arguments):
        ours, theirs = pty.openpty()
        command = subprocess.Popen(
            ["timeout", "--foreground", "60", SCT, *arguments],
            env={**ENV, "TERM": "xterm"},
            cwd=self.dir,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
        )
        os.close(theirs)
        self.addCleanup(command.wait)
        self.addCleanup(os.close, ours)
        return command, ours

    def read_until(self, terminal, part):
        seen = b""
        while part not in seen:
            seen += os.read(terminal, 4096)

    def test_watch_follows_a_job_until_q(self):
        watch, terminal = self.open_terminal("watch", "-n", "0.1", "snaps")
        self.read_until(terminal, b"Waiting for snaps")
        job = self.start("start=first ready input start=second hang", interval=0.05)
        self.read_until(terminal, b"rank 0 in first for")
        print(file=job.stdin, flush=True)
        self.read_until(terminal, b"rank 0 in second for")
        os.write(terminal, b"q")
        self.assertEqual(watch.wait(), 0)
        self.assertTrue(termios.tcgetattr(terminal)[3] & termios.ECHO)

    def test_report_shows_progress_there_and_nowhere_else(self):
        (self.dir / "snaps").mkdir()
        self.run_script("calls=1", **task(0, 200))
        for rank in range(1, 200):
            (self.dir / "snaps" / f"{self.jobs()[0]}.{rank}.snapshot").touch()
        report, terminal = self.open_terminal("report", "-o", "job.json", "snaps")
        self.read_until(terminal, b"\rreading snapshots: 100 of 200 (50%)")
        self.assertEqual(report.wait(), 0)
        self.assertNotIn("reading", self.sct("report", "snaps").stderr)


@needs("cli")
class Folders(SnapshotCase):
    def test_version_1_still_opens(self):
        folder = SOURCE / "tests/fixtures/snapshots-v1"
        profile = json.loads(self.sct("report", "-f", "json", folder).stdout)
        program = {(rank, "(program)"): (1, True) for rank in (0, 1)}
        self.assertEqual(rows_of(profile), {**HUNG_ROWS, **program})
        self.assertEqual(self.timer(profile, "halo")["time"]["sum"], 3.7502711697866014)
        self.assertEqual(self.timer(profile, "work")["counters"], {"perf::TASK-CLOCK": 29756})
        self.assertEqual(profile["attributes"], {"grid": "R2B4"})
        self.assertIn("[MPI_Barrier]", self.sct("report", "--all", folder).stdout)
        for part in (*HUNG, "total, in an MPI call"):
            self.assertIn(part, self.sct("watch", folder).stdout)

    def test_what_is_no_folder_of_snapshots_is_refused(self):
        (self.dir / "empty").mkdir()
        self.run_script("calls=1")
        for command in ("report", "watch"):
            for arguments, cause in (
                (["empty"], "holds no snapshots"),
                (["nowhere"], "No such file"),
                (["--job", "zz", "snaps"], "there is no job 'zz'"),
                ([f"snaps/{self.files()[0]}"], "folder"),
            ):
                self.assertIn(cause, self.sct(command, *arguments, status=2).stderr)


if __name__ == "__main__":
    main()
