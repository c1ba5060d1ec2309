"""Usage: trial.py RUNS PATTERN

Runs each case of the files that match RUNS times in real time, one at a time, and prints how often
each figure was right and how far off. A wrong figure fails nothing, as a busy machine can cause
it. A crash, a hang or a wrong count does.
"""

import math
import os
import shutil
import statistics
import sys
import unittest
from collections import defaultdict
from pathlib import Path

from harness import Case

ROW = "{:<56} {:>12} {:>8} {:>8} {:>8}"


class Trial(Case):
    """A case asserts counts, and hands whatever depends on time to `judge` or `compare`."""

    def setUp(self):
        super().setUp()
        self.outcomes = []

    def judge(self, label, right, error=None, tolerance=None):
        self.outcomes.append((label, right, error, tolerance))

    def compare(self, label, found, expected, tolerance):
        """The error and the tolerance are parts of `expected`. None is a figure that is missing."""
        error = math.inf if found is None else found / expected - 1
        self.judge(label, abs(error) <= tolerance, error, tolerance)

    def on_one_core(self):
        """The start of a command."""
        if not shutil.which("taskset"):
            self.skipTest("there is no taskset on PATH")
        return ("taskset", "-c", min(os.sched_getaffinity(0)))


def cases_of(suite):
    for member in suite:
        yield from cases_of(member) if isinstance(member, unittest.TestSuite) else [member]


def print_row(label, outcomes):
    right = f"{sum(right for right, _, _ in outcomes)} of {len(outcomes)}"
    errors = [error for _, error, _ in outcomes if error is not None]
    figures = ["", "", ""]
    if errors:
        typical, worst = statistics.median(errors), max(errors, key=abs)
        figures = [f"{typical:+.2%}", f"{worst:+.2%}", f"{outcomes[0][2]:.1%}"]
    print(ROW.format(label, right, *figures).rstrip(), flush=True)


def run(case, runs):
    """Returns whether it never failed."""
    result, figures = unittest.TestResult(), defaultdict(list)
    for _ in range(min(runs, getattr(case, "most_runs", runs))):
        case.run(result)
        if result.skipped:
            print(f"SKIP: {case.id()} # SKIP {result.skipped[0][1]}", flush=True)
            break
        for label, *outcome in getattr(case, "outcomes", []):
            figures[label].append(outcome)
    for label, outcomes in figures.items():
        print_row(label, outcomes)
    for _, traceback in result.errors + result.failures:
        print(f"FAIL: {case.id()}\n{traceback}", flush=True)
    return result.wasSuccessful()


def main(runs, pattern):
    cases = list(cases_of(unittest.TestLoader().discover(Path(__file__).parent, pattern)))
    if not cases:
        sys.exit(f"tests/accuracy has no {pattern}")
    print(ROW.format("", "", "Error", "", "").rstrip())
    print(ROW.format("Case", "Right", "median", "worst", "allowed"))
    succeeded = [run(case, int(runs)) for case in cases]
    sys.exit(not all(succeeded))


if __name__ == "__main__":
    main(*sys.argv[1:])
