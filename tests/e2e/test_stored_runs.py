"""Every view of a few real runs, to the byte."""

import difflib
import itertools

from harness import Case, main, needs
from stored_runs import EXPECTED, REPORTS, report


def first_differences(expected, now):
    lines = (content.decode().splitlines(keepends=True) for content in (expected, now))
    return "".join(itertools.islice(difflib.unified_diff(*lines, "expected", "now"), 60))


@needs("cli")
class StoredRuns(Case):
    def test_each_report_is_the_expected_one(self):
        for file, arguments in REPORTS.items():
            with self.subTest(file):
                expected, now = (EXPECTED / file).read_bytes(), report(arguments)
                if now != expected:
                    advice = "if this change is meant, run 'make renew-reports'"
                    self.fail(f"sct {arguments}: {advice}\n{first_differences(expected, now)}")


main()
