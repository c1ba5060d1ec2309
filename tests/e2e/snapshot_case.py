"""What the tests of snapshots share: jobs that run while the test looks at their folder."""

import contextlib
import json
import os
import signal
import subprocess
import time

from harness import ENV, Case, build, launcher


def script():
    return build("snapshot_script.c")


def task(rank, size, step=0):
    """The environment that srun gives a task."""
    return {
        "SLURM_JOB_ID": "4711",
        "SLURM_STEP_ID": str(step),
        "SLURM_PROCID": str(rank),
        "SLURM_STEP_NUM_TASKS": str(size),
    }


class SnapshotCase(Case):
    def run_script(self, words, **options):
        return self.call(script(), *words.split(), **{"SCT_SNAPSHOT_DIR": "snaps", **options})

    def start(self, words, ranks=0, interval=1000, prefix=(), **env):
        """Starts the script, and waits until each rank is ready. Their pids go to job.pids."""
        job = subprocess.Popen(
            [*launcher(ranks), *prefix, script(), *words.split()],
            env={**ENV, "SCT_SNAPSHOT_DIR": "snaps", "SCT_SNAPSHOT_INTERVAL": str(interval), **env},
            cwd=self.dir,
            stdin=subprocess.DEVNULL if ranks else subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )
        job.pids = []
        self.addCleanup(self.kill, job)
        signal.alarm(120)
        self.addCleanup(signal.alarm, 0)
        while len(job.pids) < max(ranks, 1):
            line = job.stdout.readline()
            self.assertTrue(line, "the job ended early")
            if line.startswith("ready "):
                job.pids.append(int(line.split()[1]))
        return job

    def kill(self, job):
        if job.returncode is not None:
            return
        for pid in job.pids or [job.pid]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        job.communicate(timeout=60)

    def merged(self, *options):
        return json.loads(self.sct("report", "-f", "json", *options, "snaps").stdout)

    def calls(self, *options):
        return {timer["path"][-1]: timer["calls"] for timer in self.merged(*options)["timers"]}

    def watch_until(self, *parts, job=()):
        deadline = time.monotonic() + 60
        while True:
            done = self.sct("watch", *job, "snaps", status=None)
            if all(part in done.stdout for part in parts):
                return done.stdout
            self.assertLess(time.monotonic(), deadline, done.stdout + done.stderr)
            time.sleep(0.05)

    def files(self):
        return sorted(path.name for path in (self.dir / "snaps").iterdir())

    def jobs(self):
        return sorted({name.split(".")[0] for name in self.files()})
