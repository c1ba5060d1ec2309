#!/usr/bin/env python3
"""The jobs of the stage `slurm`. It runs under .ci/slurm-cluster, with `sct` in PATH and the
programs that .ci/slurm compiles in the current folder, and prints a PASS or FAIL line per job."""

import json
import subprocess
import sys
import textwrap
import time
import unittest
from pathlib import Path
from typing import Any

# A job may have to wait until the last one is cleared away. --quiet hides that, but no error.
SRUN = "srun --quiet --nodes=2 --ntasks=4"
HOSTS = ["node1", "node2"]


def load(name: str) -> Any:
    return json.loads(Path(name).read_text())


class Jobs(unittest.TestCase):
    def tearDown(self) -> None:
        """A job that a failure left behind would keep the nodes from the next test."""
        self.shell("scancel --partition=all")

    def shell(self, command: str) -> "subprocess.CompletedProcess[str]":
        done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=90)
        self.assertEqual(done.returncode, 0, f"{command}\n{done.stdout}{done.stderr}")
        return done

    def wait_until(self, command: str, *parts: str) -> None:
        deadline = time.monotonic() + 45
        while True:
            said = subprocess.getoutput(command)
            if all(part in said for part in parts):
                return
            self.assertLess(time.monotonic(), deadline, f"{command} lacks {parts}:\n{said}")
            time.sleep(0.2)

    def measure(self, command: str) -> tuple[str, list[int]]:
        """Runs slurm_job.c on four ranks, and checks that the tool left it alone. Returns the
        summary, and the number of messages that the tool sent from each rank."""
        done = self.shell(command)
        lines = [[int(word) for word in line.split()] for line in done.stdout.splitlines()]
        self.assertEqual([line[:2] for line in lines], [[0 + 1 + 2 + 3, 0]] * 4)
        self.assertEqual(done.stderr.count("SCT summary"), 1, done.stderr)
        self.assertTrue(done.stderr.startswith("SCT summary"), done.stderr)
        # Open MPI frames its complaints with dashes, or starts them with the host and process.
        self.assertNotRegex(done.stderr, r"(?m)^(-{20}|\[node\d|srun:|slurmstepd|sct:)|PMIX")
        return " ".join(done.stderr.split()), [line[2] for line in lines]

    def cancel_when(self, script: str, folder: str, *signs: str) -> str:
        """Submits a batch script, and cancels it once `sct watch` shows the signs of a hang."""
        Path("job.sh").write_text(f"#!/bin/sh\nexport SCT_SNAPSHOT_INTERVAL=0.2\n{script}\n")
        job = self.shell("sbatch --parsable --nodes=2 --ntasks=4 job.sh").stdout.strip()
        self.wait_until(f"sct watch {folder}", "4 of 4 ranks", *signs)
        self.shell(f"scancel {job}")
        self.wait_until(f"scontrol show job {job}", "JobState=CANCELLED")
        return job

    def test_one_report_covers_both_hosts(self) -> None:
        summary, _ = self.measure(f"{SRUN} sct run -o run.json ./model")
        self.assertIn("4 ranks on 2 nodes", summary)
        profile = load("run.json")
        self.assertEqual((profile["run"]["hosts"], profile["run"]["complete"]), (HOSTS, True))
        self.assertRegex(str(profile["run"]["job"]), r"^\d+$")
        self.assertEqual(profile["timers"][0]["ranks"], 4)

    def test_the_replay_sees_which_messages_cross_nodes(self) -> None:
        crossing = {}
        for placement in "block", "cyclic":
            _, sent = self.measure(f"{SRUN} -m {placement} sct run -o replayed.json ./model")
            self.assertEqual(sent, [0] * 4)
            profile = load("replayed.json")
            traffic = profile["replay"]["traffic"]
            crossing[placement] = sum(pair.get("crossing_messages", 0) for pair in traffic)
            self.assertIsNone(profile["run"]["no_ideal"])
            for factor in "serialisation", "transfer":
                self.assertTrue(0 < profile["timers"][0]["efficiency"][factor] <= 1, factor)
        self.assertEqual(crossing, {"block": 20, "cyclic": 40})

    def test_a_baseline_has_costs_within_and_between_nodes(self) -> None:
        self.shell(f"{SRUN} sct baseline --memory 1 -o machine.json")
        baseline = load("machine.json")
        self.assertEqual(baseline["hosts"], HOSTS)
        measured = {(c["operation"], c["ranks"], c["nodes"]) for c in baseline["costs"]}
        self.assertLessEqual(
            {("MPI_Send", 2, 1), ("MPI_Send", 2, 2), ("MPI_Allreduce", 4, 2)}, measured
        )
        self.shell(f"SCT_BASELINE=machine.json {SRUN} sct run -o judged.json ./model")
        self.assertEqual(load("judged.json")["findings_method"], "baseline")

    def test_a_cancelled_job_names_the_rank_that_hung(self) -> None:
        script = "srun sct run --snapshots hung ./model 3"
        # Before the hang, ranks are in an MPI call for milliseconds only.
        job = self.cancel_when(script, "hung", "3 ranks in an MPI call", " s (ranks 0-2)")
        report = " ".join(self.shell(f"sct report --job {job} hung").stdout.split())
        self.assertIn("4 ranks on 2 nodes", report)
        self.assertIn("3 ranks got SIGTERM in an MPI call", report)
        self.assertIn("rank 3 got SIGTERM in no timer", report)
        # However long a rank took to save, its one timer fills the time between two snapshots.
        self.assertRegex(self.shell("sct watch hung").stdout, r"\(program\)( +(99|100)\.\d%){2}")

    def test_a_cancelled_job_with_timers_names_where_it_hung(self) -> None:
        waits = " ".join(f"{rank}:start=halo" for rank in (0, 1, 3))
        words = f"init mpi calls=5 {waits} 2:start=radiation 2:hang barrier"
        script = f"SCT_SNAPSHOT_DIR=timed-hung srun ./timed {words}"
        self.cancel_when(script, "timed-hung", "3 ranks in halo", "rank 2 in radiation")
        self.assertIn("rank 2 got SIGTERM in radiation", self.shell("sct watch timed-hung").stdout)
        timers = json.loads(self.shell("sct report -f json timed-hung").stdout)["timers"]
        self.assertEqual([t["calls"] for t in timers if t["path"] == ["work"]], [20])

    def test_a_coupled_job_has_a_group_per_program(self) -> None:
        run = "sct run -o coupled.json"
        Path("coupled.conf").write_text(f"0-2 {run} ./atmosphere\n3 {run} ./ocean\n")
        self.measure(f"{SRUN} --multi-prog coupled.conf")
        profile = load("coupled.json")
        groups = [(group["program"], group["rank_ranges"]) for group in profile["groups"]]
        self.assertEqual(groups, [("atmosphere", [[0, 2]]), ("ocean", [[3, 3]])])
        self.assertIsNone(profile["run"]["no_ideal"])

    def test_a_coupled_job_may_leave_a_node_unmeasured(self) -> None:
        run = "sct run -o part.json"
        Path("part.conf").write_text(f"0-1 ./atmosphere\n2-3 {run} ./ocean\n")
        summary, _ = self.measure(f"{SRUN} --multi-prog part.conf")
        self.assertIn("Missing: ranks 0-1,", summary)
        profile = load("part.json")
        self.assertEqual((profile["run"]["complete"], profile["timers"][0]["ranks"]), (False, 2))


def main() -> None:
    failed = False
    for name in unittest.defaultTestLoader.getTestCaseNames(Jobs):
        result = unittest.TestResult()
        Jobs(name).run(result)
        for _, trace in result.failures + result.errors:
            print(textwrap.indent(trace, "  | "))
        verdict = "PASS" if result.wasSuccessful() else "FAIL"
        print(f"{verdict}: slurm: {name.removeprefix('test_').replace('_', ' ')}", flush=True)
        failed |= verdict == "FAIL"
    sys.exit(failed)


if __name__ == "__main__":
    main()
