#!/usr/bin/env python3
"""Usage: check.py CONSOLE

Checks the counts that `init` printed on the emulated machine, whose processor runs at 1 GHz.
"""

import json
import re
import sys
import unittest
from pathlib import Path

CONSOLE = Path(sys.argv.pop()).read_text()
BOTH = ("PAPI_TOT_INS", "PAPI_TOT_CYC")
PAIR = 100  # at most so much of a pair is left in a timer
BOOKKEEPING = 200  # and of a first call, or in a timer around calls that keep a history
SAMPLE = 40_000  # and of a sample, while the unwind tables of its stack are still new


class Counters(unittest.TestCase):
    def load(self, name):
        pattern = rf"=== {name}\n(.*?)^--- (\d+)\n(.*?)^=== "
        self.said, status, text = re.search(pattern, CONSOLE, re.DOTALL | re.MULTILINE).groups()
        self.assertEqual(status, "0", self.said)
        self.profile = json.loads(text)
        self.timers = {timer["path"][-1]: timer for timer in self.profile["timers"]}

    def assert_counts(self, entry, known, slack=PAIR):
        for event in BOTH:
            self.assertAlmostEqual(entry["counters"][event], known, delta=slack, msg=entry["path"])

    def test_a_loop(self):
        for name in ("c", "nested", "fortran", "run-timed"):
            with self.subTest(name):
                self.load(name)
                self.assert_counts(self.timers["loop"], 10_000_000, BOOKKEEPING)
                self.assertNotIn("sct: ", self.said)

    def test_each_thread_counts_its_own(self):
        for name in ("c", "run-timed"):
            with self.subTest(name):
                self.load(name)
                rows = [row for row in self.profile["rows"] if row["path"][-1] == "team"]
                self.assertEqual([row["thread"] for row in rows], [0, 1])
                self.assert_counts(self.timers["team"], 30_000_000, 2 * BOOKKEEPING)
                for row in rows:
                    self.assert_counts(row, 10_000_000 * (row["thread"] + 1), BOOKKEEPING)

    def test_samples_add_little(self):
        self.load("run-sampled")
        for timer, known in (("loop", 10_000_000), ("team", 30_000_000)):
            samples = sum(function["samples"] for function in self.timers[timer]["functions"])
            self.assert_counts(self.timers[timer], known, samples * SAMPLE)

    def test_a_program_without_timers(self):
        self.load("run")
        self.assert_counts(self.timers["(program)"], 100_000_000, slack=1_000_000)
        self.assertAlmostEqual(self.timers["(program)"]["derived"]["ipc"], 1, places=3)

    def test_pairs_count_in_no_timer(self):
        for name in ("c", "nested", "run-timed", "every"):
            for timer, known in (("empty", 0), ("short", 2_000_000)):
                with self.subTest(name, timer=timer):
                    self.load(name)
                    self.assertEqual(self.timers[timer]["calls"], 1000)
                    self.assert_counts(self.timers[timer], known, 1000 * PAIR)
                    around = self.timers[f"around {timer}"]
                    self.assert_counts(around, known, 1000 * (BOOKKEEPING if known else PAIR))

    def test_no_clock_is_faster_than_the_processor(self):
        for name in ("c", "nested", "fortran", "run", "run-timed", "every"):
            self.load(name)
            for timer, entry in self.timers.items():
                self.assertLess(entry["derived"]["frequency"], 1.001e9, (name, timer))

    def test_reading_less_often_costs_less(self):
        self.load("c")
        always = self.timers["around empty"]["time"]["sum"]
        self.load("every")
        self.assertLess(self.timers["around empty"]["time"]["sum"], always / 2)

    def test_nine_events_take_turns_on_fewer_counters(self):
        self.load("nine")
        self.assertEqual(len(self.timers["loop"]["counters"]), 9)
        self.assert_counts(self.timers["loop"], 400_000_000, slack=20_000_000)
        share = re.search(r"9 events are estimates.* about (\d+)% of", str(self.profile["notes"]))
        self.assertIn("are estimates", self.said)
        self.assertTrue(55 <= int(share[1]) <= 85, share[0])

    def test_the_kernel_forbids_counting(self):
        for name in ("forbidden", "forbidden-run"):
            with self.subTest(name):
                self.load(name)
                self.assertIn("kernel.perf_event_paranoid is above 2", self.said)


unittest.main()
