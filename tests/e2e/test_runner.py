"""Only a test that fails in real time, and in no other way, is run again."""

import sys

from harness import SOURCE, Case, main

TESTS = """
import collections, unittest
from runner import main, real_time

runs = collections.Counter()

class T(unittest.TestCase):
    def setUp(self):
        runs[self.id()] += 1
        self.run_number = runs[self.id()]

    def test_stalled(self):
        with self.subTest("part"), real_time():
            self.assertEqual(self.run_number, 2)

    def test_wrong_time(self):
        with real_time():
            self.assertEqual(self.run_number, 4)

    def test_wrong_count(self):
        self.assertEqual(self.run_number, 2)

    def test_both(self):
        with self.subTest("count"):
            self.assertEqual(self.run_number, 2)
        with real_time():
            self.assertEqual(self.run_number, 2)

main()
"""


class Runner(Case):
    def verdicts(self, name, status):
        command = (sys.executable, "-B", "-c", TESTS, f"T.{name}")
        done = self.call(*command, status=status, PYTHONPATH=SOURCE / "tests/e2e")
        return done.stdout.splitlines()[1:]

    def test_a_stall_is_forgiven_and_shown(self):
        expected = "ok 1 T.test_stalled (run 2, after a miss in real time)"
        self.assertEqual(self.verdicts("test_stalled", 0), [expected])

    def test_three_misses_fail(self):
        expected = "not ok 1 T.test_wrong_time (run 3, after a miss in real time)"
        self.assertEqual(self.verdicts("test_wrong_time", 1), [expected])

    def test_other_failures_are_final(self):
        self.assertEqual(self.verdicts("test_wrong_count", 1), ["not ok 1 T.test_wrong_count"])
        self.assertEqual(
            self.verdicts("test_both", 1), ["not ok 1 T.test_both [count]", "not ok 2 T.test_both"]
        )


if __name__ == "__main__":
    main()
