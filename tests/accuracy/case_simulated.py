"""The diagnosis of the simulated jobs of tests/unit/planted.c."""

import os
import re

from harness import BUILD
from trial import Trial


class Simulated(Trial):
    most_runs = 1  # its clock is scripted

    def test_score(self):
        program = BUILD / "tests/unit/planted"
        if not program.exists():
            self.skipTest("built without Check")
        done = self.call(program, timeout=600, PLANTED_SEED=os.environ.get("PLANTED_SEED", "0"))
        scores = re.findall(r"(?m)^(\w[\w ]*?) +(\d+) of (\d+)$", done.stdout)
        self.assertTrue(scores, done.stdout)
        for cause, right, jobs in scores:
            for job in range(int(jobs)):
                self.judge(f"simulated jobs: {cause}", job < int(right))
