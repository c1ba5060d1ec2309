"""Waiting for a core, as the real kernel accounts for it."""

from case_diagnosis import Diagnosed
from harness import SCT, build, needs
from trial import Trial


class Threads(Trial):
    def test_two_threads_on_one_core(self):
        self.call(*self.on_one_core(), build("resources.c"), "crowd", SCT_OUT="json")
        run = self.load()["run"]
        for label, key, tolerance in ("CPU time", "cpu_time", 0.05), ("waiting", "core_wait", 0.1):
            self.compare(f"2 threads on one core: {label}", run[key]["mean"], 0.4, tolerance)


class Ranks(Diagnosed):
    def test_two_ranks_on_one_core(self):
        losses = self.planted("spinning", before=self.on_one_core())
        self.expect("2 ranks on one core", losses, "starvation", "(program)", [], 0.6)


@needs("cli", "intercept", "mpi")
class Polling(Trial):
    def row(self, name):
        rows = self.load("run.json")["rows"]
        return next(row for row in rows if row["path"][-1] == name and row["rank"] == 0)

    def expect(self, label, name, part_in_mpi):
        row = self.row(name)
        error = row["spent"]["mpi"] / row["time"] - part_in_mpi
        self.judge(f"polls: {label}", abs(error) <= 0.05, error, 0.05)

    def test_sleep_and_work_between_polls(self):
        self.sct("run", "-o", "run.json", build("mpi_evidence.c"), "polls", ranks=1)
        self.expect("sleep between them is waiting", "sleeps", 1)
        self.expect("work between them is not", "works", 0)
        self.expect("half of each", "both", 0.5)

    def test_waiting_for_a_core_between_polls(self):
        command = (SCT, "run", "-o", "run.json", build("mpi_evidence.c"), "works")
        self.call(*self.on_one_core(), *command, ranks=2, OMPI_MCA_mpi_yield_when_idle=0)
        self.expect("waiting for a core between them is not", "works", 0)
